package builtin

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/reconcilegen/reconcile-gen/templates/_src/lib"
)

// A strategic merge patch pairs ports by number alone, and so turns 53/TCP into 53/UDP where the override adds the latter.

// +reconcile:anywhere
// +reconcile:overlayKey(func: "zzContainerPortKey")=containerPort,protocol
type OverlaidContainerPort = corev1.ContainerPort

// +reconcile:anywhere
// +reconcile:overlayKey(func: "zzServicePortKey")=port,protocol
type OverlaidServicePort = corev1.ServicePort

func zzContainerPortKey(base, override []corev1.ContainerPort, item *corev1.ContainerPort) zzPortKey {
	return zzPortMeant(base, override, item, func(p *corev1.ContainerPort) zzPort {
		return zzPort{number: p.ContainerPort, protocol: p.Protocol, name: p.Name}
	})
}

func zzServicePortKey(base, override []corev1.ServicePort, item *corev1.ServicePort) zzPortKey {
	return zzPortMeant(base, override, item, func(p *corev1.ServicePort) zzPort {
		return zzPort{number: p.Port, protocol: p.Protocol, name: p.Name, cannotBeAdded: p.Name == ""}
	})
}

type zzPort struct {
	number   int32
	protocol corev1.Protocol
	name     string
	// cannotBeAdded marks a port that the server would refuse beside another.
	cannotBeAdded bool
}

type zzPortKey struct {
	number   int32
	protocol corev1.Protocol
}

func (p zzPort) key() zzPortKey { return zzPortKey{p.number, lib.Or(p.protocol, corev1.ProtocolTCP)} }

// zzPortMeant returns the key of the base's port that an item of the override is about, or else the item's own. A port
// with the same number but another protocol is meant if the item leaves the protocol out, or could not stand beside it.
func zzPortMeant[T any](base, override []T, item *T, read func(*T) zzPort) zzPortKey {
	port := read(item)
	// another reports whether the override has a further item with this number for which a test holds.
	another := func(holds func(zzPort) bool) bool {
		for j := range override {
			if other := read(&override[j]); &override[j] != item && other.number == port.number && holds(other) {
				return true
			}
		}
		return false
	}
	meant, best := port.key(), 0
	for i := range base {
		other, fit := read(&base[i]), 0
		switch sameName := port.name != "" && port.name == other.name; {
		case other.number != port.number:
		case other.key() == port.key() && (port.protocol != "" || sameName && !another(func(p zzPort) bool { return p.key() == port.key() })):
			return other.key()
		case other.key() == port.key():
			fit = 2
		case sameName && port.protocol == "" && !another(func(p zzPort) bool { return p.key() == other.key() || p.name == port.name }):
			fit = 3
		case (sameName || port.protocol == "" || port.cannotBeAdded) && !another(func(zzPort) bool { return true }):
			fit = 1
		}
		if fit > best {
			meant, best = other.key(), fit
		}
	}
	return meant
}
