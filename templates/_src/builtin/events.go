package builtin

import eventsv1 "k8s.io/api/events/v1"

// +reconcile:kind
// +reconcile:immutable("eventTime")
// +reconcile:immutable("reportingController")
// +reconcile:immutable("reportingInstance")
// +reconcile:immutable("action")
// +reconcile:immutable("reason")
// +reconcile:immutable("regarding")
// +reconcile:immutable("related")
// +reconcile:immutable("note")
// +reconcile:immutable("type")
// +reconcile:immutable("deprecatedSource")
// +reconcile:immutable("deprecatedFirstTimestamp")
// +reconcile:immutable("deprecatedLastTimestamp")
// +reconcile:immutable("deprecatedCount")
type Event = eventsv1.Event
