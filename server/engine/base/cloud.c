#include "engine/base/cloud.h"

#include "engine/base/array.h"

struct cloud *cloud_new(uint32_t dims, size_t n)
{
    struct cloud *cloud = malloc(sizeof *cloud);
    if (!cloud)
        return NULL;
    *cloud = (struct cloud){
        .dims = dims,
        .n = n,
        .points = array_new(n * dims, sizeof(double)),
        .weights = array_new(n, sizeof(double)),
        .spreads = array_new(n, sizeof(double)),
    };
    if (cloud->points && cloud->weights && cloud->spreads)
        return cloud;
    cloud_free(cloud);
    return NULL;
}

void cloud_free(struct cloud *cloud)
{
    if (!cloud)
        return;
    free(cloud->points);
    free(cloud->weights);
    free(cloud->spreads);
    free(cloud->divisors);
    free(cloud->reaches);
    free(cloud->examples);
    free(cloud->example_rows);
    free(cloud);
}
