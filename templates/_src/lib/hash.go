package lib

// The hashes let unordered lists pair in linear time. Equal values have the same hash.

func zzMix(hashes ...uint64) uint64 {
	mixed := uint64(14695981039346656037)
	for _, h := range hashes {
		mixed = (mixed ^ h) * 1099511628211
		mixed ^= mixed >> 29
	}
	return mixed
}

func zzHashString[T ~string](v T) (hash uint64) {
	for _, c := range []byte(v) {
		hash = zzMix(hash, uint64(c))
	}
	return hash
}

func zzHashBool[T ~bool](v T) uint64 {
	if v {
		return 1
	}
	return 0
}

func zzHashPtr[T any](p *T, hash func(*T) uint64) uint64 {
	if p == nil {
		return 0
	}
	return zzMix(hash(p))
}

func zzHashList[T any](items []T, hash func(*T) uint64) (sum uint64) {
	for i := range items {
		sum += zzMix(hash(&items[i]))
	}
	return sum
}

func zzHashMap[K comparable, V any](m map[K]V, hash func(*V) uint64) (sum uint64) {
	for key := range m {
		sum += zzMix(zzHashString(zzText(key)), hash(zzPtr(m[key])))
	}
	return sum
}
