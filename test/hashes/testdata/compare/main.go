// Command compare hashes the objects that the conformance tests have hashed, and fails if any hash differs.
// hack/test-matrix.sh builds it against an older k8s.io/api, together with the table hashers.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
)

// hasher returns the hash of an object, or an error if its type lacks one of the fields.
type hasher func(object []byte) (string, error)

func hasherOf[T any](hash func(*T) string) hasher {
	return func(object []byte) (string, error) {
		obj, decoder := new(T), json.NewDecoder(bytes.NewReader(object))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(obj); err != nil {
			return "", err
		}
		return hash(obj), nil
	}
}

func keyedHasherOf[T any](hash func(*T, []byte) string) hasher {
	return hasherOf(func(obj *T) string { return hash(obj, []byte("key")) })
}

func main() {
	log.SetFlags(0)
	var objects []struct {
		Name, Kind, Hash string
		Object           json.RawMessage
	}
	if err := json.NewDecoder(os.Stdin).Decode(&objects); err != nil {
		log.Fatal(err)
	}
	var same, different, newer int
	for _, o := range objects {
		hash, err := "", fmt.Errorf("there is no %s", o.Kind)
		if hasher := hashers[o.Kind]; hasher != nil {
			hash, err = hasher(o.Object)
		}
		switch {
		case err != nil:
			newer++
			log.Printf("%s is too new: %v", o.Name, err)
		case hash != o.Hash:
			different++
			log.Printf("%s has the hash %s, want %s", o.Name, hash, o.Hash)
		default:
			same++
		}
	}
	log.Printf("%d objects have the same hash, %d another, and %d are too new", same, different, newer)
	if different > 0 || same <= newer {
		os.Exit(1)
	}
}
