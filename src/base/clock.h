// The clock by which time limits are kept.
#ifndef BW_BASE_CLOCK_H
#define BW_BASE_CLOCK_H

// Since an arbitrary start. It never goes back, even when the time of day is set.
double bw_seconds(void);

#endif
