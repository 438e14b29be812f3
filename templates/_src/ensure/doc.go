// Package ensure is the Ensurer, which reconcile-gen copies into each package that has an ensure alias.
// It needs nothing of the other templates.
package ensure
