#include "record/origins.h"

#define ROW(number, constant, text, ...) [number] = {.name = text, __VA_ARGS__},
const BwOriginInfo BW_ORIGINS[BW_ORIGIN_COUNT] = {BW_ORIGIN_TABLE(ROW)};
