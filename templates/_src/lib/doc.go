// Package lib has the helpers that generated code calls. They know nothing of any kind.
package lib
