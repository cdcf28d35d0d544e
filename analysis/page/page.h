/* A report as one HTML file that needs nothing else, not even the network. */
#ifndef WEFT_ANALYSIS_PAGE_PAGE_H
#define WEFT_ANALYSIS_PAGE_PAGE_H

#include "analysis/overlays/overlays.h"
#include "analysis/request/request.h"

/** What is known of one network. */
typedef struct page_network {
    const weft_network *network;
    const char *argument; /* how the user named it */
    /** Its object in the command's JSON, and the same in full as text. */
    const json_t *result;
    const char *facts;
    /** Any may be NULL. Each gives an overlay, and the table gives the routes. */
    struct overlay_results known;
    const char *svg;
    const weft_drawing *drawing;
} page_network;

/** Draws a network as the page needs it. The caller frees `svg`. */
weft_status page_draw(const weft_request *call, const weft_network *network, char **svg,
                      weft_drawing **drawing, weft_error *error);

/** Appends the page of `weft build`. */
weft_status page_of_network(const weft_request *call, const page_network *subject, GString *html,
                            weft_error *error);

/** Appends one network's section of a comparison, after which its table may be destroyed. */
weft_status page_add_section(const weft_request *call, const page_network *subject, unsigned index,
                             GString *sections, weft_error *error);

/** Appends the page of `weft compare`, made of its table and its sections, both HTML. */
weft_status page_of_comparison(const weft_request *call, const char *table, const char *sections,
                               GString *html, weft_error *error);

#endif
