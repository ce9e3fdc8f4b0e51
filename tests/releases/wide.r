/* Joins the release's own specimen.r, to reach more of the ABI. Release 0.1.0 translates it, so it
 * can use nothing newer. */

static struct descrip joined(struct descrip *parts, int count)
{
    struct descrip text;
    char line[200] = "";

    for (int i = 0; i < count; i++) {
        cnv_str(&parts[i], &text);
        strncat(strcat(line, i ? "," : ""), StrLoc(text), StrLen(text));
    }
    cstr2string(line, &text);
    return text;
}

function conversions(C_integer i, C_double x, C_string s, cset c, ucs u, numeric n = 7)
    body {
        return C_string buffprintf("%d,%g,%s,%d,%d,%d", (int)i, x, s, in_cset(&CsetBlk(c), 'b') != 0,
                                   (int)UcsBlk(u).length, (int)IntVal(n));
    }
end

function kind(x)
    type_case x of {
        integer: body { return C_string IsLrgint(x) ? "large" : "small"; }
        real: body { return C_double RealVal(x) * 2; }
        null: body { return "null"; }
        default: body { return "other"; }
    }
end

function beyond_a_word()
    body { return C_integer UINT64_MAX; }
end

function pieces(string s)
    body {
        char local[] = "local";

        suspend string(2, StrLoc(s) + 1);
        suspend C_string local;
        suspend "literal";

        char *bytes = alcstr(NULL, 3);

        memcpy(bytes, "new", 3);
        return string(3, bytes);
    }
end

function code_points(ucs u)
    body {
        char *next = StrLoc(UcsBlk(u).utf8);

        for (word i = 0; i < UcsBlk(u).length; i++)
            suspend C_integer utf8_iter(&next);
        fail;
    }
end

"Outgrows a list's storage, and reads it back in each way that is compiled in."
function lists(C_integer n)
    body {
        struct descrip list, item, parts[4];
        struct lgstate state;
        word sum = 0;

        create_list(0, &list);
        for (word i = 1; i <= n; i++) {
            MakeInt(i, &item);
            list_put(&list, &item);
        }
        list_push(&list, &minusonedesc);
        collect(User);
        for (struct b_lelem *le = lgfirst(&ListBlk(list), &state); le;
             le = lgnext(&ListBlk(list), &state, le))
            sum += IntVal(le->lslots[state.result]);
        MakeInt(sum, &parts[0]);
        MakeInt(ListBlk(list).size, &parts[1]);
        parts[2] = *get_element(&list, 3);
        list_pull(&list, &parts[3]);
        return joined(parts, 4);
    }
end

function structures()
    body {
        static const char *const fields[] = {"x", "y"};
        struct tenon_cursor cursor = {0};
        struct descrip table, set, point, parts[6];

        create_table(0, 0, &table);
        table_insert(&table, &onedesc, &thousanddesc, 1);
        table_next(&table, &cursor, &parts[0], &parts[1]);
        create_set(0, 0, &set);
        set_insert(&set, &onedesc);
        set_insert(&set, &zerodesc);
        MakeInt(10 * TableBlk(table).size + SetBlk(set).size, &parts[2]);
        create_constructor("point", 2, fields, &point);
        create_record(&point, &point);
        C_to_record(&point, "fs", 0.5, "why");
        parts[3] = RecordBlk(point).fields[0];
        parts[4] = RecordBlk(point).fields[1];
        MakeInt(RecordBlk(point).constructor->n_fields, &parts[5]);
        return joined(parts, 6);
    }
end

"Holds values across collections: in a generator's frame, and in a root."
function kept()
    body {
        static struct descrip rooted;
        struct descrip held[1];

        add_root(&rooted);
        cstr2string(buffprintf("root%d", 1), &rooted);
        cstr2string(buffprintf("frame%d", 2), &held[0]);
        suspend C_integer 0;
        collect(User);
        suspend rooted;
        remove_root(&rooted);
        return held[0];
    }
end

static int open_counts;

function counting(C_integer n)
    body {
        open_counts++;
        for (word i = 1; i <= n; i++)
            suspend C_integer i;
        runerr(205, C_integer n);
    }
    cleanup { open_counts--; }
end

"Leaves a callback early, and then says how many are still open."
function abandoning(C_integer n, C_integer wanted)
    body {
        struct descrip item;

        every item := callable(counting)(C_integer n) do {
            suspend item;
            if (IntVal(item) == wanted)
                break;
        }
        return C_integer open_counts;
    }
end

static void give_up(void *unused)
{
    (void)unused;
    ffatalerr("given up");
}

function guarded()
    body { return C_integer protect(give_up, NULL); }
end

function formatted_error(C_integer n)
    body {
        errorf("error %d of its own", (int)n);
        runerr(0);
    }
end

function without_the_lock(C_string s)
    body {
        word length;

        unlocked { length = strlen(s); }
        return C_integer length;
    }
end

static int open_boxes;

handle Box { struct descrip content; }
    cleanup { open_boxes--; }
end

function box(string content)
    body {
        Box made = new Box;

        bytes2string(StrLoc(content), StrLen(content), &made->content);
        open_boxes++;
        return handle(made);
    }
end

function Box_content(Box self)
    body {
        collect(User);
        return self->content;
    }
end

function closes_once()
    body {
        Box made = new Box;
        int before = open_boxes++;

        close_handle(made);
        close_handle(made);
        return C_integer open_boxes - before;
    }
end

function shapes_Counter_bump(self)
    body {
        static struct inline_field_cache cache;
        dptr count = c_get_instance_data(&self, (dptr)&ptrf, &cache);

        MakeInt(IntVal(*count) + 1, count);
        return *c_get_instance_data(&self, (dptr)&ptrf, &cache);
    }
end
