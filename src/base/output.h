// Bytes out. Writers append to `buffer` and call bw_output_drain between items.
#ifndef BW_BASE_OUTPUT_H
#define BW_BASE_OUTPUT_H

#include "base/diag.h"

// A zeroed output only collects its bytes in `buffer`.
typedef struct {
    BwBuffer buffer;
    int (*write)(void *context, BwStr bytes); // gives 0 or an errno value
    void *context;
    int error; // the first failure; what follows it is dropped
} BwOutput;

bool bw_output_flush(BwOutput *output); // false once writing has failed

static inline bool bw_output_drain(BwOutput *output) {
    return output->buffer.size < 1 << 16 ? !output->error : bw_output_flush(output);
}

void bw_output_put(BwOutput *output, BwStr bytes); // appends them, and drains

// NULL or "-" is standard output, and a name that ends in .gz is compressed. A regular file
// appears whole when it is closed with `keep`, or not at all. `path` must outlive the output.
bool bw_output_open(BwOutput *output, const char *path, BwDiag *diag);
// If closing then replaces a file of other content, that one stays as the hidden file .NAME.old.
void bw_output_keep_replaced(BwOutput *output);
// True if everything was written and kept. A pipe that its reader closed is no failure.
bool bw_output_close(BwOutput *output, bool keep, BwDiag *diag);
// The file that would be left behind if the process were killed now, or NULL.
const char *bw_output_temporary(const BwOutput *output);

#endif
