#include "formats/common/json_write.h"

#include "base/escape.h"

static void new_line(const BwJsonWriter *json) {
    bw_put_char(json->out, '\n');
    bw_put_repeated(json->out, ' ', 2 * json->depth);
}

BwBuffer *bw_json_raw(BwJsonWriter *json, const char *key) {
    if (json->has_items)
        bw_put_char(json->out, ',');
    json->has_items = true;
    new_line(json);
    if (key) {
        bw_put_quoted(json->out, bw_str(key));
        bw_put_str(json->out, BW_STR(": "));
    }
    return json->out;
}

void bw_json_open(BwJsonWriter *json, const char *key, char bracket) {
    bw_put_char(bw_json_raw(json, key), bracket);
    json->depth++;
    json->has_items = false;
}

void bw_json_close(BwJsonWriter *json, char bracket) {
    json->depth--;
    if (json->has_items)
        new_line(json);
    bw_put_char(json->out, bracket);
    json->has_items = true;
}

void bw_json_put(BwJsonWriter *json, const char *key, const char *text) {
    if (text)
        bw_put_quoted(bw_json_raw(json, key), bw_str(text));
}

void bw_json_put_list(BwJsonWriter *json, const char *key, const BwTexts *texts) {
    if (!texts->count)
        return;
    bw_put_char(bw_json_raw(json, key), '[');
    BW_EACH (text, *texts) {
        if (text != texts->at)
            bw_put(json->out, ", ");
        bw_put_quoted(json->out, bw_str(*text));
    }
    bw_put_char(json->out, ']');
}

void bw_json_put_as_list(BwJsonWriter *json, const char *key, const char *text) {
    bw_json_put_list(json, key, &(BwTexts){&text, text != NULL, 0});
}
