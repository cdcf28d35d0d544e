#include "network/cable.h"

#include "base/error.h"

#include <math.h>

/* Rates such as 53.125 / 3 are written with a few digits only. */
#define RATE_TOLERANCE 1e-6

weft_status cable_check_gbps(double gbps, weft_error *error)
{
    if (!(gbps >= MIN_GBPS && gbps <= MAX_GBPS))
        return weft_fail(error, WEFT_INVALID, "a bandwidth must be between 1 kb/s and 1000 Tb/s");
    return WEFT_OK;
}

static bool rates_agree(double a, double b)
{
    return fabs(a - b) <= RATE_TOLERANCE * MAX(a, b);
}

static weft_status count_lanes(struct cable_width *width, weft_error *error)
{
    double lanes = round(width->gbps / width->lane_gbps);
    if (!(lanes >= 1 && lanes <= MAX_LANES) || !rates_agree(lanes * width->lane_gbps, width->gbps))
        return weft_fail(error, WEFT_INVALID,
                         "%g Gb/s is not a whole number of lanes of %g Gb/s, from 1 to %d",
                         width->gbps, width->lane_gbps, MAX_LANES);
    width->lanes = (uint32_t)lanes;
    return WEFT_OK;
}

static void inherit_lanes(const struct cable *cable, struct cable_width *width)
{
    int figures = !isnan(width->gbps) + !isnan(width->lane_gbps) + (width->lanes > 0);
    if (figures != 1 || !cable->lanes)
        return;
    if (!width->lanes)
        width->lanes = cable->lanes;
    if (isnan(width->lane_gbps))
        width->lane_gbps = cable->gbps / cable->lanes;
}

weft_status cable_set_width(struct cable *cable, struct cable_width given, weft_error *error)
{
    inherit_lanes(cable, &given);
    bool has_total = !isnan(given.gbps), has_rate = !isnan(given.lane_gbps);
    if (!has_total && !has_rate && !given.lanes)
        return WEFT_OK;
    if (!has_total && !(has_rate && given.lanes))
        return weft_fail(error, WEFT_INVALID, "%s alone gives no bandwidth" REMEDY "add %s",
                         has_rate ? "a lane rate" : "a number of lanes",
                         has_rate ? "the number of lanes" : "the lane rate");
    if (has_rate && !given.lanes)
        TRY(count_lanes(&given, error));
    double product = given.lanes * given.lane_gbps;
    if (has_total && has_rate && !rates_agree(product, given.gbps))
        return weft_fail(
            error, WEFT_INVALID,
            "the bandwidth is %g Gb/s, but lanes times lane rate is %u x %g = %g Gb/s" REMEDY
            "change the lanes or their rate, or leave the bandwidth out",
            given.gbps, given.lanes, given.lane_gbps, product);
    cable->gbps = has_total ? given.gbps : product;
    cable->gbps_stated = true;
    cable->lanes = given.lanes;
    return WEFT_OK;
}

bool cable_has_no_figures(const struct cable *cable)
{
    return !cable->gbps_stated && !cable->lanes && isnan(cable->latency_ns) &&
           isnan(cable->length_m) && isnan(cable->price) && isnan(cable->watts) &&
           isnan(cable->conversion_ns) && isnan(cable->pj_per_bit);
}

char *cable_name_by_bandwidth(double gbps)
{
    char figure[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strconcat(g_ascii_formatd(figure, sizeof figure, "%g", gbps), " Gb/s", NULL);
}

double cable_delay_ns(const struct cable *cable)
{
    double flight = isnan(cable->latency_ns) ? cable->length_m * NS_PER_METRE : cable->latency_ns;
    return (isnan(flight) ? 0 : flight) + (isnan(cable->conversion_ns) ? 0 : cable->conversion_ns);
}
