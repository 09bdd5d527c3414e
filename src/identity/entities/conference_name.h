// What the title of a volume of proceedings says of its conference.
#ifndef BW_IDENTITY_ENTITIES_CONFERENCE_NAME_H
#define BW_IDENTITY_ENTITIES_CONFERENCE_NAME_H

#include "identity/entities/journal_name.h"

typedef enum {
    BW_MEETING_UNSAID,
    BW_MEETING_CONFERENCE,
    BW_MEETING_SYMPOSIUM,
    BW_MEETING_WORKSHOP,
    BW_MEETING_OTHER
} BwMeeting;

// A text that the title lacks is NULL, and such a number is 0.
typedef struct {
    const char *name; // without year, ordinal, place and "Proceedings of"
    const char *acronym;
    const char *side;   // "Workshops" or "Companion": it is not the main conference
    BwVenueWords topic; // the words of the name that tell it from others
    BwMeeting meeting;
    unsigned sponsors; // a bit for each of ACM, IEEE and their like
    // These tell one volume of the series from another.
    unsigned year; // the last two digits, + 1
    unsigned ordinal;
    uint64_t part; // a hash
} BwConferenceName;

BwConferenceName bw_conference_name(BwArena *arena, const char *title);
// Whether the second has the first's letters in order and from its start, as NeurIPS has NIPS.
bool bw_acronym_grows_into(const char *brief, const char *full);

#endif
