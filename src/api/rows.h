// The answer to a query of any form, as rows for a callback.
#ifndef BW_API_ROWS_H
#define BW_API_ROWS_H

#include "api/handle.h"
#include "sparql/query.h"

bool bw_api_pass_rows(bibweave_corpus *corpus, BwQuery *query, bibweave_row_fn *row, void *context);

#endif
