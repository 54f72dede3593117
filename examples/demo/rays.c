/* A ray tracer that draws in text: three spheres on a chequered floor, with shadows and reflections. */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>

enum { COLUMNS = 78, ROWS = 22, SAMPLES = 3, BOUNCES = 4 };

typedef struct vector {
    double x, y, z;
} vector;

typedef struct ray {
    vector origin, direction;
} ray;

typedef struct material {
    double brightness, mirror;
} material;

typedef struct hit {
    double distance;
    vector normal;
    material material;
} hit;

static const struct sphere {
    vector centre;
    double radius;
    material material;
} spheres[] = {
    {{0.0, 1.5, 6.5}, 1.5, {1.0, 0.25}},
    {{-3.2, 1.0, 6.0}, 1.0, {1.0, 0.0}},
    {{2.7, 0.8, 5.2}, 0.8, {1.0, 0.1}},
};

static const vector eye = {0, 1.6, 0};
static const vector to_light = {-0.48, 0.64, -0.6};
static const double least_distance = 1e-6;

static vector add_scaled(vector a, vector b, double scale)
{
    return (vector){a.x + scale * b.x, a.y + scale * b.y, a.z + scale * b.z};
}

static double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vector unit(vector a)
{
    return add_scaled((vector){0}, a, 1 / sqrt(dot(a, a)));
}

static void try_floor(ray ray, hit *nearest)
{
    double distance = -ray.origin.y / ray.direction.y;
    if (distance < least_distance || distance > 14)
        return;
    vector point = add_scaled(ray.origin, ray.direction, distance);
    bool is_light = (long)(floor(point.x / 1.5) + floor(point.z / 1.5)) & 1;
    *nearest = (hit){distance, {0, 1, 0}, {is_light ? 0.45 : 0.15, 0}};
}

static void try_sphere(ray ray, const struct sphere *sphere, hit *nearest)
{
    vector offset = add_scaled(ray.origin, sphere->centre, -1);
    double along = dot(offset, ray.direction);
    double discriminant = along * along - dot(offset, offset) + sphere->radius * sphere->radius;
    if (discriminant < 0)
        return;
    double distance = -along - sqrt(discriminant);
    if (distance > least_distance && distance < nearest->distance)
        *nearest = (hit){distance, unit(add_scaled(offset, ray.direction, distance)), sphere->material};
}

static bool cast(ray ray, hit *nearest)
{
    nearest->distance = INFINITY;
    try_floor(ray, nearest);
    for (size_t i = 0; i < sizeof spheres / sizeof *spheres; i++)
        try_sphere(ray, &spheres[i], nearest);
    return isfinite(nearest->distance);
}

static double trace(ray view, int bounces)
{
    hit surface, blocker;
    if (bounces == 0 || !cast(view, &surface))
        return 0;
    vector point = add_scaled(view.origin, view.direction, surface.distance);
    vector reflected = add_scaled(view.direction, surface.normal, -2 * dot(view.direction, surface.normal));
    double light = cast((ray){point, to_light}, &blocker) ? 0 : fmax(0, dot(surface.normal, to_light));
    double own = surface.material.brightness * (0.15 + 0.85 * light);
    return own + surface.material.mirror * trace((ray){point, reflected}, bounces - 1);
}

/* A character is twice as high as it is wide. */
static char shade(int row, int column)
{
    static const char ramp[] = " .:-=+*#%@";
    double sum = 0;
    for (int sample = 0; sample < SAMPLES * SAMPLES; sample++) {
        int across = sample % SAMPLES, down = sample / SAMPLES;
        double x = column + (across + 0.5) / SAMPLES - COLUMNS / 2.0;
        double y = ROWS * 0.36 - row - (down + 0.5) / SAMPLES;
        sum += trace((ray){eye, unit((vector){x, 2 * y, COLUMNS * 0.66})}, BOUNCES);
    }
    return ramp[lround(fmin(sum / (SAMPLES * SAMPLES), 1) * (sizeof ramp - 2))];
}

int main(void)
{
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++)
            putchar(shade(row, column));
        putchar('\n');
    }
    return 0;
}
