package model

// Ensurer is what a package's Ensurer consists of.
type Ensurer struct {
	Roots []*Root
	// API has the exported declarations of the templates that come with it.
	API []string
	// Children is nil without that marker.
	Children []*Child
}

// Child is a type that Children ensures, and its aliases.
type Child struct {
	Aliases []*Root
	Pruned  bool
	// WithData has the aliases whose prune marker lets Prune delete an object that holds data.
	WithData []*Root
}
