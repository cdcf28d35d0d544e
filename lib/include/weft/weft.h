/* All of libweft. base.h gives the conventions. */
#ifndef WEFT_WEFT_H
#define WEFT_WEFT_H

#include <weft/base.h>
#include <weft/bisection.h>
#include <weft/budget.h>
#include <weft/builder.h>
#include <weft/collective.h>
#include <weft/commands.h>
#include <weft/cost.h>
#include <weft/detours.h>
#include <weft/diff.h>
#include <weft/distances.h>
#include <weft/drawing.h>
#include <weft/explore.h>
#include <weft/families.h>
#include <weft/formats.h>
#include <weft/hardware.h>
#include <weft/loads.h>
#include <weft/multicast.h>
#include <weft/multicast_audit.h>
#include <weft/network.h>
#include <weft/output.h>
#include <weft/protocol.h>
#include <weft/report.h>
#include <weft/resilience.h>
#include <weft/router.h>
#include <weft/routing.h>
#include <weft/rtl.h>
#include <weft/simulation.h>
#include <weft/simulator.h>
#include <weft/tables.h>
#include <weft/throughput.h>
#include <weft/traffic.h>
#include <weft/transition.h>

#endif
