/* The pages of `weft build` and `weft compare`: reports with diagrams, routes and plots, each in
 * one HTML file that needs nothing else. */
#ifndef WEFT_ANALYSIS_PAGE_PAGE_H
#define WEFT_ANALYSIS_PAGE_PAGE_H

#include "analysis/overlays/overlays.h"

/** What is known of one network. */
struct page_subject {
    const weft_network *network;
    const char *argument; /* how the user named it */
    const weft_report *result;
    /** Each gives an overlay, and the table gives the routes. */
    struct overlay_results known;
    char *svg;
    weft_drawing *drawing;
};

/** Draws the network. The caller frees `svg` and `drawing`, even after a failure. */
weft_status page_draw(const weft_request *call, struct page_subject *subject, weft_error *error);

/** Appends the diagram of a network that has been drawn, with its controls, overlays and routes. */
weft_status append_diagram(GString *html, const weft_request *call,
                           const struct page_subject *subject, weft_error *error);

/** Gives call->report the page of one network, which has been drawn. */
weft_status page_of_network(const weft_request *call, const struct page_subject *subject,
                            weft_error *error);

/** Appends one network's section of a comparison, after which its table may be destroyed. */
weft_status page_add_network(const weft_request *call, const struct page_subject *subject,
                             unsigned index, GString *sections, weft_error *error);

/** Gives call->report a page of its table, the plots and the sections. */
weft_status page_of_comparison(const weft_request *call, const char *sections, weft_error *error);

#endif
