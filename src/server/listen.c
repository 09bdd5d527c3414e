// From HOST:PORT to a listening socket and its URL.
#include "server/server.h"

#include <errno.h>
#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

bool bw_split_address(BwArena *arena, const char *address, const char **host, const char **port) {
    const char *colon = strrchr(address, ':');
    if (!colon || colon == address)
        return false;
    const bool is_bracketed = address[0] == '[' && colon[-1] == ']';
    *host = bw_arena_str(arena, bw_span(address + is_bracketed, colon - is_bracketed));
    *port = colon + 1;
    return **host && !strpbrk(*host, is_bracketed ? "[]/ " : "[]/ :") &&
           bw_str_is_digits(bw_str(*port)) && strtoul(*port, NULL, 10) <= UINT16_MAX;
}

static int open_socket(const struct addrinfo *address) {
    const int descriptor =
        socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (descriptor < 0)
        return -1;
    setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (bind(descriptor, address->ai_addr, address->ai_addrlen) == 0 &&
        listen(descriptor, SOMAXCONN) == 0)
        return descriptor;
    const int error = errno;
    close(descriptor);
    errno = error;
    return -1;
}

static const char *authority(BwArena *arena, const char *host, const char *port) {
    return bw_arena_format(arena, strchr(host, ':') ? "[%s]:%s" : "%s:%s", host, port);
}

// No client can reach a wildcard address, so the machine's name stands for it.
static const char *url_of(BwArena *arena, int descriptor, const char *host) {
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    char number[NI_MAXHOST] = "";
    char port[NI_MAXSERV] = "";
    char machine[NI_MAXHOST] = "";
    if (getsockname(descriptor, (struct sockaddr *)&address, &size) == 0)
        getnameinfo((struct sockaddr *)&address, size, number, sizeof number, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV);
    if (bw_is_listed(number, "0.0.0.0 ::"))
        host = gethostname(machine, sizeof machine - 1) == 0 && *machine ? machine : "localhost";
    return bw_arena_format(arena, "http://%s/",
                           authority(arena, bw_arena_lower(arena, bw_str(host)), port));
}

bool bw_listen(BwArena *arena, const char *host, const char *port, BwListener *listener,
               BwDiag *diag) {
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found = NULL;
    const int unknown = getaddrinfo(host, port, &hints, &found);
    int error = 0;
    listener->socket = -1;
    for (const struct addrinfo *at = found; at && listener->socket < 0 && error != EADDRINUSE;
         at = at->ai_next) {
        listener->socket = open_socket(at);
        error = errno;
    }
    if (found)
        freeaddrinfo(found);
    if (listener->socket < 0)
        return BW_FAIL(diag, bw_in_file(NULL), "listen",
                       "cannot listen on %.200s: %s; choose another address with --listen",
                       authority(arena, host, port),
                       unknown ? gai_strerror(unknown) : strerror(error));
    listener->url = url_of(arena, listener->socket, host);
    return true;
}
