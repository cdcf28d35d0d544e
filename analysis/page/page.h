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
    /** Both or neither. */
    const weft_groups *groups;
    const weft_multicast *plan;
    char *svg;
    weft_drawing *drawing;
};

/** Draws the network. The caller frees `svg` and `drawing`, even after a failure. */
weft_status page_draw(const weft_request *call, struct page_subject *subject, weft_error *error);

/** Appends the diagram of a network that has been drawn, with its controls, overlays and routes. */
weft_status append_diagram(GString *html, const weft_request *call,
                           const struct page_subject *given, weft_error *error);

/** Appends lists of the busiest channels and of what has failed, for the script to lead to. */
weft_status append_link_lists(GString *html, const struct page_subject *subject, weft_error *error);

/** The tree of each multicast group, as views.js reads it; empty unless there is a safe plan.
 * Linear in the network and the plan. */
json_t *page_groups(const struct page_subject *subject);

/** A name from a file need not be UTF-8. */
json_t *page_string(const char *text);

/** Gives call->report the page of one network, which has been drawn. */
weft_status page_of_network(const weft_request *call, const struct page_subject *subject,
                            weft_error *error);

/** Appends one network's section of a comparison, after which its table may be destroyed. */
weft_status page_add_network(const weft_request *call, const struct page_subject *subject,
                             unsigned index, GString *sections, weft_error *error);

/** Gives call->report a page of its table, the plots and the sections. */
weft_status page_of_comparison(const weft_request *call, const char *sections, weft_error *error);

#endif
