package emit

import (
	"path"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/embedded"
)

// EnginePrefix starts the name of each file of a generated engine.
const EnginePrefix = "zz_generated."

// Engine returns the files of Ensure's engine for an import path, by their paths within it.
func Engine(importPath string) map[string][]byte {
	files := map[string][]byte{}
	for name, source := range embedded.Engine() {
		dir, file := path.Split(name)
		// Only a part imports the root, whose folder may have any name.
		source = strings.ReplaceAll(source, `"`+embedded.EnginePath+`"`, path.Base(embedded.EnginePath)+` "`+importPath+`"`)
		files[dir+EnginePrefix+file] = []byte(strings.ReplaceAll(source, `"`+embedded.EnginePath+"/", `"`+importPath+"/"))
	}
	return files
}
