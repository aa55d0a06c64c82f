// The part of glslc's work that is done on the text of a source.
#pragma once

#include "tools/glslang-hone/source.h"

// Writes it as a source that compiles alone. False after an error, which it has printed.
bool write_preprocessed(FILE *stream, const Request *request, const Source *source);

// Sets the request's stage to that of `#pragma shader_stage`, if the source has one. False after an
// error, which it has printed.
bool read_stage_pragma(Request *request, const Source *source);

// Gives the text the version of -std, which glslang's C interface heeds only when it preprocesses.
// False if the source had another, and warnings are errors.
bool force_version(const Request *request, Source *source);
