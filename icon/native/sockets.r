/* SocketStream. An address is "unix:PATH", "inet:HOST:PORT" or "inet6:[HOST]:PORT". */
#include "native.ri"

#include <native/devices.h>
#include <native/methods.h>
#include <native/system.h>
#include <vm/host.h>

struct address {
    union {
        struct sockaddr any;
        struct sockaddr_un local;
        struct sockaddr_storage storage;
    };
    socklen_t length;
};

static bool refuse_address(const char *reason)
{
    whyf("Bad socket address format (%s)", reason);
    return false;
}

static bool parse_local(const char *path, struct address *address)
{
    if (strlen(path) >= sizeof address->local.sun_path)
        return refuse_address("name too long");
    address->local.sun_family = AF_UNIX;
    memcpy(address->local.sun_path, path, strlen(path) + 1);
    address->length = sizeof address->local;
    return true;
}

/* A host of "*" or "INADDR_ANY" is every interface. */
static bool parse_internet(const char *text, int family, struct address *address)
{
    struct addrinfo *found, hints = {.ai_family = family, .ai_flags = AI_PASSIVE};
    const char *colon = strrchr(text, ':');
    char *host;
    int status;

    if (!colon)
        return refuse_address("missing :");
    if (strtol(colon + 1, NULL, 10) > UINT16_MAX)
        return refuse_address("port out of range");
    if (text[0] == '[' && colon[-1] == ']')
        host = buffprintf("%.*s", (int)(colon - text - 2), text + 1);
    else
        host = buffprintf("%.*s", (int)(colon - text), text);
    if (strcmp(host, "*") == 0 || strcmp(host, "INADDR_ANY") == 0)
        host = NULL;
    status = getaddrinfo(host, colon + 1, &hints, &found);
    if (status != 0) {
        whyf("Name lookup failure: %s", gai_strerror(status));
        return false;
    }
    memcpy(&address->storage, found->ai_addr, found->ai_addrlen);
    address->length = found->ai_addrlen;
    freeaddrinfo(found);
    return true;
}

/* Returns false with &why set. */
static bool parse_address(const char *text, struct address *address)
{
    memset(address, 0, sizeof *address);
    if (strncmp(text, "unix:", 5) == 0)
        return parse_local(text + 5, address);
    if (strncmp(text, "inet:", 5) == 0)
        return parse_internet(text + 5, AF_INET, address);
    if (strncmp(text, "inet6:", 6) == 0)
        return parse_internet(text + 6, AF_INET6, address);
    return refuse_address("unknown family");
}

static const char *format_address(const struct address *address)
{
    char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";

    if (address->any.sa_family == AF_UNIX)
        return buffprintf("unix:%.*s", (int)sizeof address->local.sun_path,
                          address->local.sun_path);
    getnameinfo(&address->any, address->length, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    return buffprintf(address->any.sa_family == AF_INET6 ? "inet6:[%s]:%s" : "inet:%s:%s", host,
                      port);
}

static int open_socket(void *data)
{
    const int *kind = data;

    return socket(kind[0], kind[1] | SOCK_CLOEXEC, kind[2]);
}

function io_socket_channel(domain, kind, protocol)
    DefaultInteger(domain, PF_INET)
    DefaultInteger(kind, SOCK_STREAM)
    DefaultInteger(protocol, 0)
    body {
        int request[] = {(int)domain, (int)kind, (int)protocol};

        ReturnChannel(open_channel("a socket", open_socket, request));
    }
end

static int accept_connection(void *listener)
{
    int descriptor;

    do
        descriptor = accept4(((struct channel *)listener)->descriptor, NULL, NULL, SOCK_CLOEXEC);
    while (descriptor < 0 && errno == EINTR && !icon_is_interrupted());
    return descriptor;
}

function io_accepted_channel(listener)
    body {
        OpenChannel(channel, listener);

        flush_stdout();
        ReturnChannel(open_channel("a socket", accept_connection, channel));
    }
end

#begdef AddressTaker(name, call)
function io_SocketStream_##name(self, text)
    NeedCString(text)
    body {
        struct address address;
        OpenChannel(channel, self);

        flush_stdout();
        if (!parse_address(text, &address))
            fail;
        Ensure(call(channel->descriptor, &address.any, address.length) == 0);
        return self;
    }
end
#enddef

#begdef AddressGiver(name, call)
function io_SocketStream_##name(self)
    body {
        struct address address = {.storage = {0}, .length = sizeof address.storage};
        OpenChannel(channel, self);

        Ensure(call(channel->descriptor, &address.any, &address.length) == 0);
        return C_string format_address(&address);
    }
end
#enddef

#begdef NumberTaker(name, fallback)
function io_SocketStream_##name(self, number)
    DefaultInteger(number, fallback)
    body {
        OpenChannel(channel, self);

        Ensure(name(channel->descriptor, (int)number) == 0);
        return self;
    }
end
#enddef

AddressTaker(connect, connect)
AddressTaker(bind, bind_reusably)
AddressGiver(get_local, getsockname)
AddressGiver(get_peer, getpeername)
NumberTaker(listen, SOMAXCONN)
NumberTaker(shutdown, SHUT_RDWR)
