/* Joins the machine to the code generator and the streams. It names neither, since both use it. */
#ifndef TENON_ICON_PARTS_H
#define TENON_ICON_PARTS_H

#include "codegen/generate.h"
#include "native/streams.h"
#include "vm/lifecycle.h"

#define ICON_STANDARD_PARTS ((icon_parts){icon_generate, icon_finish_streams})

#endif
