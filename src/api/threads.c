// A thread that the library starts takes the locale of the thread that starts it. jansson aborts
// if two threads with different decimal points parse at once. The linker's --wrap leads here.
#include "base/memory.h"

#include <locale.h>
#include <pthread.h>

typedef void *Routine(void *argument);
typedef int Create(pthread_t *thread, const pthread_attr_t *attributes, Routine *routine,
                   void *argument);

Create bw_real_pthread_create __asm__("__real_pthread_create");
Create bw_wrap_pthread_create __asm__("__wrap_pthread_create");

typedef struct {
    Routine *routine;
    void *argument;
    locale_t locale; // outlives the thread, which ends before the library's call returns
} Start;

static void *run(void *context) {
    const Start start = *(Start *)context;
    free(context);
    uselocale(start.locale);
    return start.routine(start.argument);
}

__attribute__((used)) int bw_wrap_pthread_create(pthread_t *thread,
                                                 const pthread_attr_t *attributes, Routine *routine,
                                                 void *argument) {
    Start *start = bw_alloc(1, sizeof *start);
    *start = (Start){routine, argument, uselocale(NULL)};
    const int error = bw_real_pthread_create(thread, attributes, run, start);
    if (error)
        free(start);
    return error;
}
