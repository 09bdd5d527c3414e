// SPARQL's hash functions, on Nettle.
#include "sparql/expr/evaluator.h"

#include <nettle/md5.h>
#include <nettle/nettle-meta.h>
#include <nettle/sha1.h>
#include <nettle/sha2.h>

typedef union {
    struct md5_ctx md5;
    struct sha1_ctx sha1;
    struct sha256_ctx sha256;
    struct sha512_ctx sha512; // SHA-384's too
} HashState;

static const struct nettle_hash *const HASHES[] = {
    [RASQAL_EXPR_MD5] = &nettle_md5,       [RASQAL_EXPR_SHA1] = &nettle_sha1,
    [RASQAL_EXPR_SHA256] = &nettle_sha256, [RASQAL_EXPR_SHA384] = &nettle_sha384,
    [RASQAL_EXPR_SHA512] = &nettle_sha512,
};

void bw_fn_digest(BwCall *call, BwValue *arguments, BwValue *result) {
    static const char DIGITS[] = "0123456789abcdef";
    const struct nettle_hash *hash = HASHES[call->op];
    const size_t size = hash->digest_size;
    if (arguments->type != BW_VALUE_STRING || !bw_call_reserve(call, 2 * size))
        return;
    HashState state;
    uint8_t digest[SHA512_DIGEST_SIZE];
    hash->init(&state);
    hash->update(&state, arguments->term.text.size, (const uint8_t *)arguments->term.text.data);
    hash->digest(&state, size, digest);
    char *hex = bw_buffer_room(&call->text, 2 * size);
    for (size_t i = 0; i < size; i++) {
        hex[2 * i] = DIGITS[digest[i] >> 4];
        hex[2 * i + 1] = DIGITS[digest[i] & 15];
    }
    call->text.size += 2 * size;
    bw_value_set_text(result, BW_STRING, bw_buffer_str(&call->text));
}
