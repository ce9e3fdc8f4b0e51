/* Files and directories, by name. */
#include "native.ri"

#include <native/methods.h>
#include <native/system.h>
#include <platform/file.h>
#include <platform/memory.h>
#include <platform/path.h>
#include <runtime/loader/loader.h>
#include <runtime/values/text.h>
#include <vm/host.h>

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

function io_is_same_file(first, second)
    NeedCString(first)
    NeedCString(second)
    body {
        if (!platform_same_file(first, second))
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

/* What the file's size promises goes straight to the heap. A pipe, or a file that grows, has more. */
function io_Files_file_to_string(path)
    NeedCString(path)
    body {
        struct file_status status;
        struct descrip text, rest;
        size_t length;
        FILE *stream;

        Ensure(platform_file_status(path, &status));
        length = status.kind == FILE_KIND_REGULAR ? status.size : 0;

        char *bytes = alcstr(NULL, (word)length);

        Ensure(stream = platform_open(path, "rb"));
        if (length > CHANNEL_BUFFER_SIZE)
            platform_prepare_memory(bytes, length);
        MakeStr(bytes, (word)fread(bytes, 1, length, stream), &text);
        bytes = platform_read_stream(stream, MaxWord, &length);

        int cause = errno;

        fclose(stream);
        errno = cause;
        Ensure(bytes);
        bytes2string(bytes, (word)length, &rest);
        free(bytes);
        if (length > 0)
            tenon_concatenate_strings(&text, &rest, &text);
        return text;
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

"A global that is not the library's own, if the program has it."
function io_borrowed(name)
    NeedString(name)
    body {
        struct descrip value;

        if (!icon_global_named(&name, &value))
            fail;
        return value;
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

/* As `ls -l` shows it. */
static void spell_mode(unsigned mode, char text[11])
{
    enum { KIND_SHIFT = 12, SET_USER = 04000, OWNER_READS = 0400 };

    text[0] = "?pc?d?b?-?l?s???"[mode >> KIND_SHIFT & 15];
    for (int i = 0; i < 9; i++)
        text[i + 1] = mode & OWNER_READS >> i ? "rwx"[i % 3] : '-';
    for (size_t i = 0; i < 3; i++)
        if (mode & SET_USER >> i)
            text[3 * i + 3] = (text[3 * i + 3] == 'x' ? "sst" : "SST")[i];
    text[10] = '\0';
}

"The fields of a Stat, in order, for a path or an open stream."
function io_stat_fields(file, of_link)
    body {
        struct descrip fields, inode;
        struct stat status;
        char mode[11];

        if (is:object(file) && channel_of(&file)) {
            OpenChannel(channel, file);

            Ensure(fstat(channel->descriptor, &status) == 0);
        } else {
            tended char *path;

            if (!cnv:C_string(file, path))
                runerr(103, file);
            Ensure((is:null(of_link) ? stat(path, &status) : link_status(path, &status)) == 0);
        }

        struct fine_status fine = fine_status_of(&status);

        spell_mode(status.st_mode, mode);
        convert_from_ino_t(status.st_ino, &inode);
        C_to_list(&fields, "wpwswwwwwwwwwwwww", (word)status.st_dev, &inode, (word)status.st_mode,
                  mode, (word)status.st_nlink, (word)status.st_uid, (word)status.st_gid,
                  (word)status.st_rdev, (word)status.st_size, fine.block_size, fine.blocks,
                  (word)status.st_atime, (word)status.st_mtime, (word)status.st_ctime,
                  fine.atime_ns, fine.mtime_ns, fine.ctime_ns);
        return fields;
    }
end
