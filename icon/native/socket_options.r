/* SocketStream's getopt() and setopt(). */
#include "native.ri"

#include <native/methods.h>
#include <native/system.h>

enum option_kind { UNKNOWN, FLAG, NUMBER, TIMEOUT, LINGERING, PROBLEM };

union option_value {
    int number;
    struct linger linger;
    socket_timeout timeout;
};

static enum option_kind kind_of(word option)
{
    switch (option) {
    case SO_ACCEPTCONN:
    case SO_BROADCAST:
    case SO_DEBUG:
    case SO_DONTROUTE:
    case SO_KEEPALIVE:
    case SO_OOBINLINE:
    case SO_REUSEADDR:
        return FLAG;
    case SO_RCVBUF:
    case SO_RCVLOWAT:
    case SO_SNDBUF:
    case SO_SNDLOWAT:
    case SO_TYPE:
        return NUMBER;
    case SO_RCVTIMEO:
    case SO_SNDTIMEO:
        return TIMEOUT;
    case SO_LINGER:
        return LINGERING;
    case SO_ERROR:
        return PROBLEM;
    default:
        return UNKNOWN;
    }
}

static socklen_t size_of(enum option_kind kind)
{
    return kind == TIMEOUT ? sizeof(socket_timeout)
                           : kind == LINGERING ? sizeof(struct linger) : sizeof(int);
}

function io_SocketStream_getopt(self, option)
    NeedInteger(option)
    body {
        enum option_kind kind = kind_of(option);
        union option_value value;
        socklen_t size = size_of(kind);
        OpenChannel(channel, self);

        if (kind == UNKNOWN) {
            whyf("Bad option number");
            fail;
        }
        memset(&value, 0, sizeof value);
        Ensure(getsockopt(channel->descriptor, SOL_SOCKET, (int)option, &value, &size) == 0);
        if (kind == FLAG)
            return value.number ? yesdesc : nulldesc;
        if (kind == NUMBER)
            return C_integer value.number;
        if (kind == TIMEOUT)
            return C_integer milliseconds_in(value.timeout);
        if (kind == LINGERING && value.linger.l_onoff)
            return C_integer value.linger.l_linger;
        if (kind == PROBLEM && value.number)
            return C_string buffprintf("%s (errno=%d)", strerror(value.number), value.number);
        return nulldesc;
    }
end

function io_SocketStream_setopt(self, option, setting)
    NeedInteger(option)
    body {
        enum option_kind kind = kind_of(option);
        union option_value value;
        word number = !is:null(setting);
        OpenChannel(channel, self);

        if (kind == UNKNOWN || kind == PROBLEM || option == SO_TYPE || option == SO_ACCEPTCONN) {
            whyf("Bad option number");
            fail;
        }
        if (kind == FLAG && !is_flag(&setting))
            runerr(171, setting);
        if (kind != FLAG && (kind != LINGERING || !is:null(setting)))
            CnvCInteger(setting, number);
        if (number < 0 || number > INT_MAX)
            runerr(205, setting);
        if (kind == TIMEOUT)
            value.timeout = timeout_of((int)number);
        else if (kind == LINGERING)
            value.linger = (struct linger){!is:null(setting), (int)number};
        else
            value.number = (int)number;
        Ensure(setsockopt(channel->descriptor, SOL_SOCKET, (int)option, &value, size_of(kind)) == 0);
        return self;
    }
end
