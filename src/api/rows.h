// The answer to a search or to a query of any form, as rows for a callback.
#ifndef BW_API_ROWS_H
#define BW_API_ROWS_H

#include "api/handle.h"
#include "ops/answer.h"

bool bw_api_pass_rows(bibweave_corpus *corpus, BwAnswerer answerer, bibweave_row_fn *row,
                      void *context);

#endif
