/* Distances between vectors, and a median.
 *
 *     tenon build vectors.r -lm
 *
 * A vector is a NumPy array of float32, a blob of the same bytes, or a list of numbers. The first
 * two are read where they lie. */

"The Euclidean distance between two vectors."
function distance(const float a[n], const float b[n]) returns double pure parallel
    body {
        double sum = 0;

        for (size_t i = 0; i < n; i++) {
            double difference = (double)a[i] - b[i];

            sum += difference * difference;
        }
        return sqrt(sum);
    }
end

static double dot(const float *a, const float *b, size_t n)
{
    double sum = 0;

    for (size_t i = 0; i < n; i++)
        sum += (double)a[i] * b[i];
    return sum;
}

"One minus the cosine of the angle between two vectors. A vector of zeros has no angle."
function cosine_distance(const float a[n], const float b[n]) returns double pure parallel
    body {
        double scale = sqrt(dot(a, a, n) * dot(b, b, n));

        if (scale == 0)
            fail;
        return 1 - dot(a, b, n) / scale;
    }
end

"The vector of length 1 in the same direction, if there is one."
function normalized(const float v[n]) returns float[] pure parallel
    body {
        double length = sqrt(dot(v, v, n));
        float *unit = result_space(n);

        if (length == 0)
            fail;
        for (size_t i = 0; i < n; i++)
            unit[i] = (float)(v[i] / length);
        return array(n, unit);
    }
end

/* Numbers, of which the first `sorted` are in order. Sorting waits until it is needed, so that a
 * whole column is sorted once, and a sliding window is kept in order. */
struct sample {
    double *values;
    size_t count, sorted, room;
};

/* Returns false if memory runs out. */
static bool add(struct sample *sample, double x)
{
    if (sample->count == sample->room) {
        size_t room = 2 * sample->room + 16;
        double *values = realloc(sample->values, room * sizeof x);

        if (!values)
            return false;
        sample->values = values;
        sample->room = room;
    }
    sample->values[sample->count++] = x;
    return true;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void sort(struct sample *sample)
{
    double *values = sample->values;

    if (sample->count > sample->sorted + 1)
        qsort(values, sample->count, sizeof *values, compare);
    else if (sample->count > sample->sorted) {
        double newest = values[sample->sorted];
        size_t i = sample->sorted;

        for (; i > 0 && values[i - 1] > newest; i--)
            values[i] = values[i - 1];
        values[i] = newest;
    }
    sample->sorted = sample->count;
}

static void take_out(struct sample *sample, double x)
{
    sort(sample);

    double *found = bsearch(&x, sample->values, sample->count, sizeof x, compare);

    if (found) {
        sample->sorted = --sample->count;
        memmove(found, found + 1, (size_t)(sample->values + sample->count - found) * sizeof x);
    }
}

"The middle number, or the mean of the middle two."
aggregate median(double x) returns double pure parallel
    declare { struct sample sample; }
    step {
        if (isnan(x))
            runerr(205, x);
        if (!add(&sample, x))
            runerr(309);
    }
    remove { take_out(&sample, x); }
    merge {
        for (size_t i = 0; i < other->sample.count; i++)
            if (!add(&sample, other->sample.values[i]))
                runerr(309);
    }
    body {
        if (sample.count == 0)
            fail;
        sort(&sample);

        double low = sample.values[(sample.count - 1) / 2], high = sample.values[sample.count / 2];

        return low == high ? low : low / 2 + high / 2;
    }
    cleanup { free(sample.values); }
end
