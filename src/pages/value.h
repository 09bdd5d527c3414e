// The tree of values that a template shows. An arena owns the nodes, which borrow their texts.
#ifndef BW_PAGES_VALUE_H
#define BW_PAGES_VALUE_H

#include "base/str.h"

typedef enum {
    BW_VALUE_TEXT,
    BW_VALUE_HTML, // markup that we made, and the only thing that is not escaped
    BW_VALUE_LIST,
    BW_VALUE_OBJECT
} BwDatumKind;

typedef struct BwDatum BwDatum;
struct BwDatum {
    BwDatumKind kind;
    const char *name; // in an object
    const char *text; // NULL is false, and hides the same name further out
    BwDatum *first;
    BwDatum *last;
    BwDatum *next;
    BwArena *arena;
};

BwDatum *bw_datum_root(BwArena *arena); // an empty object

// Each of these appends to an object, or with a NULL name to a list.
BwDatum *bw_set_text(BwDatum *parent, const char *name, const char *text);
void bw_set_html(BwDatum *parent, const char *name, const char *html);
void bw_set_flag(BwDatum *parent, const char *name, bool is_set);
void bw_set_count(BwDatum *parent, const char *name, size_t count); // 1,234; false if 0
BwDatum *bw_set_list(BwDatum *parent, const char *name);
BwDatum *bw_set_object(BwDatum *parent, const char *name);

BwDatum *bw_datum_member(const BwDatum *object, BwStr name); // NULL if it has none
static inline bool bw_datum_is_true(const BwDatum *value) {
    return value && (value->first || (value->text && *value->text));
}

// As JSON without its false members, in a form that cannot end a script element.
void bw_put_datum_json(BwBuffer *out, const BwDatum *value);

#endif
