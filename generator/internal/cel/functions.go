package cel

import "strings"

// results has the functions that an API server offers to a policy, with what each gives where that is plain. The newer
// ones need a server that has them, which says so when the policy is applied.
var results = func() map[string]sort {
	all := map[string]sort{}
	for result, names := range map[sort]string{
		aBool: "bool contains startsWith endsWith matches isSorted hasValue isURL isQuantity isInteger isGreaterThan isLessThan isIP isCIDR " +
			"isCanonical isUnspecified isLoopback isLinkLocalMulticast isLinkLocalUnicast isGlobalUnicast containsIP containsCIDR isSemver " +
			"allowed errored sets.contains sets.equivalent sets.intersects ip.isCanonical",
		aNumber: "size int uint double indexOf lastIndexOf compareTo sign asInteger asApproximateFloat family prefixLength major minor patch " +
			"getFullYear getMonth getDayOfYear getDayOfMonth getDate getDayOfWeek getHours getMinutes getSeconds getMilliseconds",
		aString: "string charAt lowerAscii upperAscii replace substring trim join format find strings.quote " +
			"getScheme getHost getHostname getPort getEscapedPath reason error",
		aList: "split findAll flatten lists.range",
		unknown: "bytes type duration timestamp sum min max url getQuery quantity add sub ip cidr masked semver validate " +
			"path group serviceAccount resource subresource namespace name check fieldSelector labelSelector " +
			"format.named format.dns1123Label format.dns1123Subdomain format.dns1035Label format.qualifiedName format.dns1123LabelPrefix " +
			"format.dns1123SubdomainPrefix format.dns1035LabelPrefix format.labelValue format.uri format.uuid format.byte format.date format.datetime",
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = result
		}
	}
	return all
}()

// globals are the names that are no part of the object: the types, and what the server adds to each policy.
var globals = strings.Fields("bool bytes double int list map null_type optional_type string type uint request namespaceObject authorizer")

// namespaces start the names of some functions.
var namespaces = strings.Fields("optional strings sets lists format ip")
