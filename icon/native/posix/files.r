/* The parts of Files that only POSIX has. */
#include "../native.ri"

#include <native/devices.h>
#include <native/methods.h>
#include <native/streams.h>

#begdef Linker(name, call)
function io_Files_##name(target, path)
    NeedCString(target)
    NeedCString(path)
    body {
        Ensure(call(target, path) == 0);
        ReturnDefiningClass;
    }
end
#enddef

Linker(hardlink, link)
Linker(symlink, symlink)

function io_Files_readlink(path)
    NeedCString(path)
    body {
        char target[PATH_MAX];
        struct descrip result;
        ssize_t length;

        Ensure((length = readlink(path, target, sizeof target)) >= 0);
        bytes2string(target, length, &result);
        return result;
    }
end

/* No mode, owner or time has this value, which chown() also takes to mean "as it is". */
#define UNCHANGED (-1)

static struct timespec time_of(word seconds, word nanoseconds)
{
    return (struct timespec){seconds, seconds == MinWord ? UTIME_OMIT : nanoseconds};
}

/* The owner goes first, since changing it clears the set-user-ID bit. */
#begdef StatusChanger(name, check, prepare, chown_call, chmod_call, times_call, result)
function name(file, mode, uid, gid, atime, mtime, atime_ns, mtime_ns)
    check
    DefaultInteger(mode, UNCHANGED)
    DefaultInteger(uid, UNCHANGED)
    DefaultInteger(gid, UNCHANGED)
    DefaultInteger(atime, MinWord)
    DefaultInteger(mtime, MinWord)
    DefaultInteger(atime_ns, 0)
    DefaultInteger(mtime_ns, 0)
    body {
        struct timespec times[] = {time_of(atime, atime_ns), time_of(mtime, mtime_ns)};
        prepare;

        icon_flush_output();
        Ensure((uid == UNCHANGED && gid == UNCHANGED) || chown_call == 0);
        Ensure(mode == UNCHANGED || chmod_call == 0);
        Ensure(times_call == 0);
        result;
    }
end
#enddef

StatusChanger(io_Files_wstat, NeedCString(file), (void)0, chown(file, (uid_t)uid, (gid_t)gid),
              chmod(file, (mode_t)mode), utimensat(AT_FDCWD, file, times, 0), ReturnDefiningClass)
StatusChanger(io_DescStream_wstat, NeedType(object, file, 602), OpenChannel(channel, file),
              fchown(channel->descriptor, (uid_t)uid, (gid_t)gid),
              fchmod(channel->descriptor, (mode_t)mode), futimens(channel->descriptor, times),
              return file)

"Closes every descriptor from `first` on, and the streams that own them."
function io_Files_bulk_close(first)
    DefaultInteger(first, STDERR_FILENO + 1)
    NeedAtLeast(first, 0)
    body {
        close_channels_from(first);
        if (first <= INT_MAX)
            closefrom((int)first);
        ReturnDefiningClass;
    }
end
