/* Files and directories, by name. */
#include "native.ri"

#include <native/methods.h>
#include <platform/file.h>
#include <platform/path.h>
#include <runtime/loader/loader.h>

#begdef PathAction(name, worked)
function io_Files_##name(path)
    NeedCString(path)
    body {
        Ensure(worked);
        ReturnDefiningClass;
    }
end
#enddef

PathAction(remove, platform_remove(path))
PathAction(rmdir, rmdir(path) == 0)
PathAction(chdir, chdir(path) == 0)

function io_Files_mkdir(path, C_integer mode = 0777)
    NeedCString(path)
    body {
        Ensure(platform_make_directory_with_mode(path, (unsigned)mode));
        ReturnDefiningClass;
    }
end

function io_Files_rename(from, to)
    NeedCString(from)
    NeedCString(to)
    body {
        Ensure(platform_rename(from, to));
        ReturnDefiningClass;
    }
end

function io_Files_access(path, wanted)
    NeedCString(path)
    DefaultInteger(wanted, F_OK)
    body {
        Ensure(access(path, (int)wanted) == 0);
        return nulldesc;
    }
end

function io_Files_is_directory(path)
    NeedCString(path)
    body {
        struct file_status status;

        Ensure(platform_file_status(path, &status));
        if (status.kind != FILE_KIND_DIRECTORY)
            fail;
        return nulldesc;
    }
end

function io_Files_realpath(path)
    NeedCString(path)
    body {
        struct descrip result;
        char *real_path = platform_real_path(path);

        Ensure(real_path);
        cstr2string(real_path, &result);
        free(real_path);
        return result;
    }
end

function io_Files_file_to_string(path)
    NeedCString(path)
    body {
        struct descrip result;
        size_t length;
        char *bytes;

        Ensure(bytes = platform_read_file(path, MaxWord, &length));
        bytes2string(bytes, (word)length, &result);
        free(bytes);
        return result;
    }
end

function io_Files_find_native_lib(stem)
    NeedCString(stem)
    body {
        struct descrip path;

        if (!tenon_find_library(stem, &path))
            fail;
        Ensure(access(buffstr(&path), F_OK) == 0);
        return path;
    }
end

static void add_entry(const char *name, void *entries)
{
    struct descrip entry;

    cstr2string(name, &entry);
    list_put(entries, &entry);
}

function io_directory_entries(path)
    NeedCString(path)
    body {
        struct descrip entries;

        C_to_list(&entries, "ss", ".", "..");
        Ensure(platform_list_directory(path, add_entry, &entries));
        return entries;
    }
end

"The fields of a Stat, in order, for a path or an open stream."
function io_stat_fields(file)
    body {
        struct descrip fields, inode;
        struct stat status;

        if (is:object(file) && channel_of(&file)) {
            OpenChannel(channel, file);

            Ensure(fstat(channel->descriptor, &status) == 0);
        } else {
            tended char *path;

            if (!cnv:C_string(file, path))
                runerr(103, file);
            Ensure(stat(path, &status) == 0);
        }
        convert_from_ino_t(status.st_ino, &inode);
        C_to_list(&fields, "wpwwwwwwwww", (word)status.st_dev, &inode, (word)status.st_mode,
                  (word)status.st_nlink, (word)status.st_uid, (word)status.st_gid,
                  (word)status.st_rdev, (word)status.st_size, (word)status.st_atime,
                  (word)status.st_mtime, (word)status.st_ctime);
        return fields;
    }
end
