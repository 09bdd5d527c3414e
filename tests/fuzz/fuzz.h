// What the fuzz targets share. Each fuzz_NAME.c defines fuzz_one.
#ifndef BW_TESTS_FUZZ_FUZZ_H
#define BW_TESTS_FUZZ_FUZZ_H

#include "corpus/woven.h"

// `variant` picks options and writers. It stands beside the input, so that an input is a plain
// file.
enum { FUZZ_VARIANTS = 36 };
void fuzz_one(BwStr input, unsigned variant);

void fuzz_require(bool holds, const char *claim); // aborts unless it holds
BwDiag fuzz_diag(void);                           // formats each message and drops it
// Gives a few bytes at a time, so that tokens lie across the ends of a reader's window.
BwSource fuzz_trickle(BwStr bytes);
const char *fuzz_folder(void); // a temporary one, which is removed at exit
const char *fuzz_file(BwArena *arena, const char *name, BwStr bytes); // in there; gives its path
void fuzz_forbid_loading(void); // from now on, it is a failure if libxml2 loads a file
// Reads, weaves and writes. A NULL `format` is told from the content.
void fuzz_convert(BwStr input, const char *format, unsigned variant);

// A few works in several formats, with copies to merge and statements that pass through.
extern const char FUZZ_LIBRARY[];

#endif
