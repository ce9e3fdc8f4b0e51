/* What only POSIX can do with the descriptor of a file, a pipe or a terminal. */
#include "../native.ri"

#include <native/devices.h>
#include <native/methods.h>
#include <native/writeback.h>
#include <sys/ioctl.h>

"Sets and clears descriptor flags such as DescOpt.CLOEXEC, and returns them all."
function io_DescStream_dflag(self, on, off)
    DefaultInteger(on, 0)
    DefaultInteger(off, 0)
    body {
        int flags;
        OpenChannel(channel, self);

        Ensure((flags = fcntl(channel->descriptor, F_GETFD)) >= 0);
        flags = (flags | (int)on) & ~(int)off;
        Ensure(fcntl(channel->descriptor, F_SETFD, flags) == 0);
        return C_integer flags;
    }
end

function io_DescStream_dup_impl(self)
    body {
        int copy;
        OpenChannel(channel, self);

        Try(channel_give_back(channel));
        Ensure((copy = fcntl(channel->descriptor, F_DUPFD_CLOEXEC, 0)) >= 0);
        return C_integer copy;
    }
end

"Points the descriptor of `replaced` at the file of `stream`."
function io_redirect(stream, replaced)
    body {
        OpenChannel(from, stream);
        OpenChannel(to, replaced);

        write_back_above(to);
        flush_stdout();
        Try(channel_give_back(from));
        Try(channel_give_back(to));
        Ensure(dup2(from->descriptor, to->descriptor) >= 0);
        if (to != from)
            to->input.start = to->input.end = 0;
        return nulldesc;
    }
end

function io_FileStream_pread(self, length, position)
    NeedInteger(length)
    NeedInteger(position)
    body {
        struct descrip text;
        ssize_t count;
        OpenChannel(channel, self);

        if (length <= 0)
            Irunerr(205, length);
        length = Min(length, MOST_AT_ONCE);
        char *room = window_reserve(&channel->input, (size_t)length);

        flush_stdout();
        Ensure((count = pread(channel->descriptor, room, (size_t)length, Max(position, 0) - 1)) >= 0);
        bytes2string(room, count, &text);
        return count > 0 ? text : nulldesc;
    }
end

function io_FileStream_pwrite(self, text, position)
    NeedString(text)
    NeedInteger(position)
    body {
        ssize_t count;
        OpenChannel(channel, self);

        flush_stdout();
        count = pwrite(channel->descriptor, StrLoc(text), (size_t)StrLen(text), Max(position, 0) - 1);
        Ensure(count >= 0);
        return C_integer count;
    }
end

function io_FileStream_chdir(self)
    body {
        OpenChannel(channel, self);

        Ensure(fchdir(channel->descriptor) == 0);
        return self;
    }
end

function io_FileStream_ttyname(self)
    body {
        const char *name;
        OpenChannel(channel, self);

        Ensure(name = ttyname(channel->descriptor));
        return C_string name;
    }
end

"Unlocks the terminal at the other side of a master, and gives its path."
function io_slave_path(master)
    body {
        const char *name;
        OpenChannel(channel, master);

        Ensure(grantpt(channel->descriptor) == 0 && unlockpt(channel->descriptor) == 0);
        Ensure(name = ptsname(channel->descriptor));
        return C_string name;
    }
end

function io_take_control(terminal)
    body {
        OpenChannel(channel, terminal);

        Ensure(ioctl(channel->descriptor, TIOCSCTTY, 0) == 0);
        return terminal;
    }
end

function io_PttyStream_set_size(self, columns, rows)
    NeedInteger(columns)
    NeedInteger(rows)
    body {
        struct winsize size = {.ws_row = (unsigned short)rows, .ws_col = (unsigned short)columns};
        OpenChannel(channel, self);

        Ensure(ioctl(channel->descriptor, TIOCSWINSZ, &size) == 0);
        return self;
    }
end
