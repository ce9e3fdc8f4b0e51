/* The system's users and groups, and its name. Each gives the fields of an object, in order. */
#include "../native.ri"

#include <grp.h>
#include <pwd.h>
#include <sys/utsname.h>

/* Sets `entry` from a number, or else from a name. */
#begdef LookUp(entry, key, by_number, by_name)
    do {
        tended char *name;

        if (is:integer(key))
            entry = IntVal(key) == (id_t)IntVal(key) ? by_number((id_t)IntVal(key)) : NULL;
        else if (cnv:C_string(key, name))
            entry = by_name(name);
        else
            runerr(103, key);
        if (!entry)
            fail;
    } while (0)
#enddef

function posix_user_fields(key)
    body {
        const struct passwd *user;
        struct descrip fields;

        LookUp(user, key, getpwuid, getpwnam);
        C_to_list(&fields, "sswwss", user->pw_name, user->pw_passwd, (word)user->pw_uid,
                  (word)user->pw_gid, user->pw_dir, user->pw_shell);
        return fields;
    }
end

function posix_group_fields(key)
    body {
        const struct group *group;
        struct descrip fields, members, member;

        LookUp(group, key, getgrgid, getgrnam);
        create_list(0, &members);
        for (char **name = group->gr_mem; *name; name++) {
            cstr2string(*name, &member);
            list_put(&members, &member);
        }
        C_to_list(&fields, "sswp", group->gr_name, group->gr_passwd, (word)group->gr_gid, &members);
        return fields;
    }
end

function posix_System_getgroups()
    body {
        static gid_t groups[NGROUPS_MAX];
        struct descrip all, one;
        int count;

        Ensure((count = getgroups(NGROUPS_MAX, groups)) >= 0);
        create_list(count, &all);
        for (int i = 0; i < count; i++) {
            MakeInt(groups[i], &one);
            list_put(&all, &one);
        }
        return all;
    }
end

function posix_system_fields()
    body {
        struct utsname names;
        struct descrip fields;

        Ensure(uname(&names) == 0);
        C_to_list(&fields, "sssss", names.sysname, names.nodename, names.release, names.version,
                  names.machine);
        return fields;
    }
end
