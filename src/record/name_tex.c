#include "record/name.h"

#include "text/rich.h"

typedef struct {
    BwArena *arena;
    const BwTexMacros *macros;
    BwRole role;
    BwNames *names;
} List;

static bool is_and(BwStr tex, size_t i) {
    return bw_is_space(tex.data[i]) && bw_str_starts_nocase(bw_str_from(tex, i + 1), "and") &&
           (i + 4 == tex.size || bw_is_space(tex.data[i + 4]));
}

// Takes the part before the next `and`, or before the next `mark`, outside braces.
static bool split_outside_braces(BwStr *rest, char mark, BwStr *part) {
    if (!rest->size)
        return false;
    size_t depth = 0;
    size_t i = 0;
    for (; i < rest->size; i++) {
        const char c = rest->data[i];
        if (bw_is_alpha(c))
            continue;
        if (c == '{')
            depth++;
        else if (c == '}')
            depth -= depth > 0;
        else if (!depth &&
                 (mark ? c == mark && !(i && rest->data[i - 1] == '\\') : is_and(*rest, i)))
            break;
    }
    *part = bw_str_trim((BwStr){rest->data, i});
    *rest = bw_str_from(*rest, BW_MIN(i + (mark ? 1 : 4), rest->size));
    return true;
}

// Takes the next KEY=VALUE, which may stand in quotes to protect its commas.
static bool split_keyed_part(BwStr *rest, BwStr *part) {
    *rest = bw_str_trim(*rest);
    const char *quote = bw_str_starts(*rest, "\"") ? memrchr(rest->data, '"', rest->size) : NULL;
    const char *early = quote ? bw_str_find(bw_str_from(*rest, 1), "\",") : NULL;
    quote = bw_either(early, quote);
    if (!quote || quote == rest->data)
        return split_outside_braces(rest, ',', part);
    *part = bw_span(rest->data + 1, quote);
    *rest = bw_str_from(*rest, (size_t)(quote - rest->data) + (early ? 2 : 1));
    return true;
}

// BibLaTeX's long form: `family=Wolkhuis, given=Imke, prefix=van der`.
static bool read_keyed(const List *list, BwStr tex, BwName *name) {
    static const char *const KEYS[] = {[BW_GIVEN] = "given",
                                       [BW_PARTICLE] = "prefix",
                                       [BW_FAMILY] = "family",
                                       [BW_SUFFIX] = "suffix"};
    if (!memchr(tex.data, '=', tex.size) || !bw_str_find(tex, "family"))
        return false;
    for (BwStr value, key; split_keyed_part(&tex, &value) && bw_str_split(&value, "=", &key);) {
        for (size_t part = 0; part < BW_COUNT(KEYS); part++) {
            if (KEYS[part] && bw_str_is_nocase(bw_str_trim(key), KEYS[part]))
                name->part[part] =
                    bw_plain(list->arena, bw_from_tex(list->arena, value, list->macros, NULL));
        }
    }
    return name->part[BW_FAMILY] != NULL;
}

static bool needs_source(const char *rich, const BwName *name) {
    if (name->part[BW_LITERAL])
        return bw_has_spans(rich + 1);
    return bw_has_spans(rich) || name->part[BW_HOMONYM] ||
           (name->part[BW_SUFFIX] && bw_ends(rich, name->part[BW_SUFFIX]));
}

static size_t et_al_size(BwStr tex) {
    static const char *const FORMS[] = {"et al.", "et al", "et~al.", "et. al.", "{et al.}"};
    for (size_t i = 0; bw_is_one_of(tex.data[tex.size - 1], ".l}") && i < BW_COUNT(FORMS); i++) {
        const size_t size = strlen(FORMS[i]);
        if (tex.size >= size && bw_str_is(bw_str_from(tex, tex.size - size), FORMS[i]) &&
            (tex.size == size || bw_is_space(tex.data[tex.size - size - 1])))
            return size;
    }
    return 0;
}

// "Ann Lee, Bo Chen, Cy Diaz" fits `von Last, Jr, First`, but no suffix has two words.
static bool is_comma_list(BwStr tex) {
    size_t parts = 0;
    for (BwStr part; split_outside_braces(&tex, ',', &part); parts += part.size > 0) {
        if (part.size && !memchr(part.data, ' ', part.size))
            return false;
    }
    return parts > 2;
}

static bool read_name(const List *list, BwStr tex);

static bool read_parted(const List *list, BwStr tex, char mark) {
    for (BwStr part; split_outside_braces(&tex, mark, &part);)
        read_name(list, part);
    return false;
}

static bool read_name(const List *list, BwStr tex) {
    if (!tex.size)
        return true;
    const size_t et_al = et_al_size(tex);
    tex = bw_str_trim((BwStr){tex.data, tex.size - et_al});
    BwName name = {.role = list->role};
    bool ok = true;
    if (read_keyed(list, tex, &name))
        BW_APPEND(list->arena, *list->names, name);
    else if (memchr(tex.data, ',', tex.size) && is_comma_list(tex))
        ok = read_parted(list, tex, ',');
    else {
        const char *rich = bw_from_tex(list->arena, tex, list->macros, NULL);
        ok = bw_name_parse(list->arena, rich, &name);
        if (rich && needs_source(rich, &name))
            name.part[BW_NAME_TEX] = bw_clean(list->arena, tex);
        if (!bw_name_is_blank(&name))
            BW_APPEND(list->arena, *list->names, name);
    }
    if (et_al)
        BW_APPEND(list->arena, *list->names,
                  (BwName){.role = list->role, .part[BW_LITERAL] = "others"});
    return ok;
}

// "Lee, Ann; Chen, Bo": every part between semicolons has one comma.
static bool is_semicolon_list(BwStr tex) {
    size_t parts = 0;
    for (BwStr part; split_outside_braces(&tex, ';', &part); parts++) {
        if (memchr(part.data, '&', part.size) || !memchr(part.data, ' ', part.size))
            return false;
    }
    return parts > 1;
}

bool bw_names_from_tex(BwArena *arena, BwStr tex, const BwTexMacros *macros, BwRole role,
                       BwNames *names) {
    const List list = {arena, macros, role, names};
    bool ok = true;
    for (BwStr part; split_outside_braces(&tex, '\0', &part);) {
        const bool parted = memchr(part.data, ';', part.size) && is_semicolon_list(part);
        ok = (parted ? read_parted(&list, part, ';') : read_name(&list, part)) && ok;
    }
    return ok;
}

static bool has_lower_case_word(const char *text) {
    for (const char *at = text; at; at = strchr(at, ' ') ? strchr(at, ' ') + 1 : NULL) {
        if (bw_is_lower(*at) && strchr(at, ' '))
            return true;
    }
    return false;
}

static void put_part(BwBuffer *out, const char *text, bool braced, bool utf8) {
    const BwStr str = bw_str(text);
    braced = braced || strpbrk(str.data, ",;") || bw_str_find_nocase(str, " and ") ||
             bw_str_starts_nocase(str, "and ") || bw_str_is_nocase(str, "and") ||
             bw_ends(text, " and");
    if (!braced) {
        bw_put_tex(out, text, utf8);
        return;
    }
    BwBuffer rich = {0};
    bw_span_open(&rich, BW_SPAN_PROTECTED, BW_STR(""));
    bw_put(&rich, text);
    bw_span_close(&rich);
    bw_put_tex(out, bw_buffer_text(&rich), utf8);
    free(rich.data);
}

void bw_put_name_tex(BwBuffer *out, const BwName *name, bool utf8) {
    const char *const *part = name->part;
    if (part[BW_NAME_TEX] && bw_tex_is_balanced(bw_str(part[BW_NAME_TEX]))) {
        bw_put(out, part[BW_NAME_TEX]);
        return;
    }
    if (part[BW_LITERAL]) {
        put_part(out, part[BW_LITERAL], !bw_name_is_others(name), utf8);
        return;
    }
    for (BwNamePart i = BW_DROPPING_PARTICLE; i <= BW_PARTICLE; i++) {
        if (!part[i])
            continue;
        put_part(out, part[i], false, utf8);
        bw_put_char(out, ' ');
    }
    const char *family = bw_either(part[BW_FAMILY], "");
    put_part(out, family, has_lower_case_word(family) || (!part[BW_GIVEN] && strchr(family, ' ')),
             utf8);
    if (part[BW_SUFFIX]) {
        bw_put(out, ", ");
        put_part(out, part[BW_SUFFIX], false, utf8);
    }
    if (part[BW_GIVEN] || part[BW_SUFFIX]) {
        bw_put(out, ", ");
        put_part(out, part[BW_GIVEN], !part[BW_GIVEN], utf8);
    }
}
