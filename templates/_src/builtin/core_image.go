package builtin

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// zzPullPolicy returns the policy that the server gives an image: Always if the tag is latest, written
// or implied, and IfNotPresent otherwise, also for a reference that it cannot parse.
func zzPullPolicy(image string) corev1.PullPolicy {
	name, digest, pinned := strings.Cut(image, "@")
	latest := !pinned
	if i := strings.LastIndexByte(name, ':'); i >= 0 && strings.IndexByte(name[i:], '/') < 0 {
		name, latest = name[:i], name[i:] == ":latest"
	}
	if latest && zzIsImageName(name) && (!pinned || zzIsImageDigest(digest)) && !zzIsHex(image, 64) {
		return corev1.PullAlways
	}
	return corev1.PullIfNotPresent
}

func zzIsImageName(name string) bool {
	const maxPath = 255
	host, path, nested := strings.Cut(name, "/")
	if !nested {
		return len("library/")+len(name) <= maxPath && zzIsImagePath(name)
	}
	if host == "localhost" || strings.ContainsAny(host, ".:ABCDEFGHIJKLMNOPQRSTUVWXYZ") {
		if zzIsImageHost(host) {
			return len(path) <= maxPath && zzIsImagePath(path)
		}
	}
	return len(name) <= maxPath && zzIsImagePath(name)
}

// zzIsImagePath accepts words of lower-case letters and digits, joined by a slash, a dot, one or two
// underscores or any number of dashes.
func zzIsImagePath(path string) bool {
	end := 0 // of the last word
	for i := range len(path) {
		if c := path[i]; (c < 'a' || c > 'z') && (c < '0' || c > '9') {
			continue
		}
		if joint := path[end:i]; joint != "" {
			known := joint == "/" || joint == "." || joint == "_" || joint == "__" || strings.Trim(joint, "-") == ""
			if end == 0 || !known {
				return false
			}
		}
		end = i + 1
	}
	return end > 0 && end == len(path)
}

// zzIsImageHost accepts a domain name or an IPv6 address in brackets, and an optional port.
func zzIsImageHost(host string) bool {
	const digits, letters = "0123456789", "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	if i := strings.LastIndexByte(host, ':'); i >= 0 && zzIsMadeOf(host[i+1:], digits) {
		host = host[:i]
	}
	if strings.HasPrefix(host, "[") && strings.HasSuffix(host, "]") {
		return zzIsMadeOf(host[1:len(host)-1], digits+"abcdefABCDEF:")
	}
	for more := true; more; {
		var label string
		label, host, more = strings.Cut(host, ".")
		if !zzIsMadeOf(label, letters+digits+"-") || label[0] == '-' || label[len(label)-1] == '-' {
			return false
		}
	}
	return true
}

func zzIsImageDigest(digest string) bool {
	algorithm, sum, _ := strings.Cut(digest, ":")
	return algorithm == "sha256" && zzIsHex(sum, 64) ||
		algorithm == "sha384" && zzIsHex(sum, 96) ||
		algorithm == "sha512" && zzIsHex(sum, 128)
}

func zzIsHex(s string, length int) bool {
	return len(s) == length && zzIsMadeOf(s, "0123456789abcdef")
}

func zzIsMadeOf(s, alphabet string) bool {
	return s != "" && strings.TrimLeft(s, alphabet) == ""
}
