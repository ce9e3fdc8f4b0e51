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

/* NULL, with &why set, if there is no answer. */
static struct addrinfo *look_up(const char *host, const char *service, struct addrinfo hints)
{
    struct addrinfo *found;
    int status = getaddrinfo(host, service, &hints, &found);

    if (status == 0)
        return found;
    whyf("%s (gai_errno=%d)", gai_strerror(status), status);
    return NULL;
}

/* A host of "*" or "INADDR_ANY" is every interface. */
static bool parse_internet(const char *text, int family, struct address *address)
{
    struct addrinfo *found;
    const char *colon = strrchr(text, ':');
    char *host;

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
    found = look_up(host, colon + 1, (struct addrinfo){.ai_family = family, .ai_flags = AI_PASSIVE});
    if (!found)
        return false;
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

    if (address->any.sa_family != AF_INET && address->any.sa_family != AF_INET6)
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

function io_SocketStream_dns_query(host, version)
    NeedCString(host)
    DefaultInteger(version, 4)
    body {
        struct addrinfo *found, hints = {.ai_socktype = SOCK_STREAM};
        struct descrip addresses, address;

        if (version != 4 && version != 6)
            Irunerr(205, version);
        hints.ai_family = version == 4 ? AF_INET : AF_INET6;
        flush_stdout();
        if (!(found = look_up(host, NULL, hints)))
            fail;
        create_list(0, &addresses);
        for (const struct addrinfo *one = found; one; one = one->ai_next) {
            char text[NI_MAXHOST] = "";

            getnameinfo(one->ai_addr, one->ai_addrlen, text, sizeof text, NULL, 0, NI_NUMERICHOST);
            cstr2string(text, &address);
            list_put(&addresses, &address);
        }
        freeaddrinfo(found);
        return addresses;
    }
end

function io_SocketStream_sendto(self, text, destination, flags)
    NeedString(text)
    NeedCString(destination)
    DefaultInteger(flags, 0)
    body {
        struct address address;
        ssize_t count;
        OpenChannel(channel, self);

        flush_stdout();
        if (!parse_address(destination, &address))
            fail;
        count = sendto(channel->descriptor, StrLoc(text), (size_t)StrLen(text), (int)flags,
                       &address.any, address.length);
        Ensure(count >= 0);
        return C_integer count;
    }
end

"[the bytes, their sender's address]"
function io_receive_message(socket, limit, flags)
    NeedInteger(limit)
    DefaultInteger(flags, 0)
    body {
        struct address address = {.storage = {0}, .length = sizeof address.storage};
        struct descrip text, both;
        ssize_t count;
        OpenChannel(channel, socket);

        if (limit <= 0)
            Irunerr(205, limit);
        limit = Min(limit, MOST_AT_ONCE);
        char *room = window_reserve(&channel->input, (size_t)limit);

        flush_stdout();
        do
            count = recvfrom(channel->descriptor, room, (size_t)limit, (int)flags, &address.any,
                             &address.length);
        while (count < 0 && errno == EINTR && !icon_is_interrupted());
        Ensure(count >= 0);
        bytes2string(room, Min(count, limit), &text);
        C_to_list(&both, "ps", &text, format_address(&address));
        return both;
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
