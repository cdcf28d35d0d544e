/* Traffic as requests, which go only from requesters to responders, and the replies to them. */
#ifndef WEFT_NETWORK_TRAFFIC_REQUESTS_H
#define WEFT_NETWORK_TRAFFIC_REQUESTS_H

#include "network/traffic/traffic.h"

/** Sets the `spread` and `demands` of `requests`, whose demands start empty, to those of `traffic`
 * under the network's roles. What is spread goes evenly to the responders, to the sender itself
 * too if `self` says so. A pattern's destination that is no responder is replaced by one, with a
 * warning. A file with a pair that the roles forbid is refused. O(requesters * responders). */
weft_status traffic_list_requests(const weft_traffic *traffic, bool self,
                                  const weft_context *context, weft_traffic *requests,
                                  weft_error *error);

/** Those requests and a reply of the same length to each, scaled so that the busiest endpoint sends
 * 1 in all. NULL is uniform traffic. */
weft_status traffic_with_replies(const weft_network *network, const weft_traffic *traffic,
                                 const weft_context *context, weft_traffic **both,
                                 weft_error *error);

#endif
