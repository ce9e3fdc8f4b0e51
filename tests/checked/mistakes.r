/* Each function makes one mistake, on the line that has its name in a comment. With `more` as 0 it
 * stops just short. The mark `from` is on the line that the memory comes from. */

static void fill(char *bytes, size_t count)
{
    for (volatile char *at = bytes; at < bytes + count; at++)
        *at = 'x'; /* in_helper */
}

static char *scratch(void)
{
    return alcstr(NULL, 4); /* from in_helper */
}

function in_helper(more)
    if !cnv:C_integer(more) then
        runerr(101, more)
    body {
        char *s = scratch();

        fill(s, 4 + 27 * more);
        return string(4, s);
    }
end

function before_string(int more) returns text
    body {
        char *s = alcstr("abcd", 4); /* from before_string */

        s[-more] = 'x'; /* before_string */
        return string(4, s);
    }
end

function in_result(int more) returns int16_t[] parallel
    body {
        int16_t *out = result_space(3); /* from in_result */

        out[0] = out[1] = out[2] = 1;
        out[2 + more] = 0; /* in_result */
        return array(3, out);
    }
end

handle Tag { char name[5]; } end /* from in_handle, from in_new_handle */

function tag() returns Tag parallel
    body { return handle(new Tag); }
end

function in_handle(int more, Tag tag) returns int parallel
    body {
        ((char *)tag)[4 + more] = 0; /* in_handle */
        return 1;
    }
end

function in_new_handle(int more) returns int
    body {
        Tag tag = new Tag;

        ((char *)tag)[4 + more] = 0; /* in_new_handle */
        return 1;
    }
end

function in_frame(int more) returns text parallel
    body {
        char word[4] = "abc"; /* from in_frame */
        char other[4] = "def";

        suspend C_string other;
        *(word + 3 + more) = 0; /* in_frame */
        suspend C_string word;
        fail;
    }
end

function to_const(int more, bytes b[n]) returns int parallel /* from to_const */
    body {
        if (more)
            *(volatile uint8_t *)b = 0; /* to_const */
        return b[0];
    }
end

function past_view(int more, text s[n]) returns int parallel /* from past_view */
    body { return s[n - 1 + more]; } /* past_view */
end

static const char *kept;

function keep(text s[n]) returns int parallel /* from after_call */
    body { kept = s; suspend 1; suspend kept[0]; fail; }
end

function after_call(int more) returns int parallel
    body { return more ? kept[0] : 0; } /* after_call */
end

static int push(const char *bytes, int more)
{
    char *copy = alcstr(bytes, 2); /* from aside */

    copy[1 + more] = 'x'; /* aside */
    return yield(string(2, copy));
}

function aside(int more, text s[n]) returns text stackful
    body {
        push(s, 0);
        push(s, more);
        fail;
    }
end

function view_aside(int more, text s[n]) returns int stackful parallel /* from view_aside */
    body {
        yield(s[0]);
        yield(s[n - 1 + more]); /* view_aside */
        fail;
    }
end

/* These make no mistake. */

constant int FROM_GNU_HEADERS = O_PATH;

function doubled(double v[n], const double w[n]) parallel
    body {
        for (size_t i = 1; i < n; i++)
            v[i] = 2 * w[i - 1];
        return;
    }
end

function words(text s[n], C_string separator) returns text parallel
    body {
        for (size_t start = 0, i = 0; i <= n; i++)
            if (i == n || s[i] == *separator) {
                suspend string(i - start, s + start);
                start = i + 1;
            }
        fail;
    }
    cleanup { kept = n && s[0] ? NULL : ""; }
end

function strings(C_integer count)
    body {
        struct descrip all, one;
        char *joined = reserve(Strings, 4);

        alcstr("ab", 2);
        alcstr("cd", 2);
        create_list(0, &all);
        MakeStr(joined, 4, &one);
        for (word i = 0; i < count; i++) {
            char *s = alcstr("0123456789", 10);

            list_put(&all, &one);
            dealcstr(s + 2);
            MakeStr(s, 2, &one);
        }
        if (count == 0)
            fatalerr(205, NULL);
        return all;
    }
end

handle Label { char *text; } end

function label(C_string text) returns Label
    body { Label made = new Label; made->text = text; return handle(made); }
end

function Label_text(Label self) returns text
    body { return C_string self->text; }
end

aggregate longest(text s[n]) returns text parallel
    declare { char best[8]; }
    step { if (n > strlen(best) && n < sizeof best) memcpy(best, s, n); }
    body { return C_string best; }
end
