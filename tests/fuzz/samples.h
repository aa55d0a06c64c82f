// The modules that the tests of this folder start from: text cases, named on the command line.
#pragma once

#include "ir/binary/writer.h"

typedef VECTOR(Binary) BinaryVector;

// Ends the program if none can be read and assembled.
BinaryVector load_samples(Context *context, char **paths, int count);
