// Values for a query's variables, given beside it as VAR=VALUE.
#ifndef BW_SPARQL_PARSE_PARAMETERS_H
#define BW_SPARQL_PARSE_PARAMETERS_H

#include "sparql/parse/outline.h"

typedef struct {
    BwStr name;
    BwTokens term; // one whole term: a token, or a string with its language or datatype
} BwParameter;
typedef BW_VEC(BwParameter) BwParameters;

// `given` may be NULL. The outline's arena owns the result.
bool bw_read_parameters(const BwOutline *outline, const BwTexts *given, BwParameters *parameters);
const BwParameter *bw_parameter_for(const BwParameters *parameters,
                                    const BwToken *token); // or NULL

#endif
