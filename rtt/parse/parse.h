/* The parser, which gives a file's top-level definitions one at a time.
 *
 * It never needs a C header's declarations. Each identifier that it ties to a symbol means that
 * symbol in C too, and what it takes for a scalar is one; all else is left opaque, and is copied.
 */
#ifndef RTT_PARSE_PARSE_H
#define RTT_PARSE_PARSE_H

#include "rtt/parse/tree.h"
#include "rtt/preprocess/preprocess.h"

/* How deep statements, actions, brackets and declarators may nest, all together. */
enum { RTT_NESTING_LIMIT = 1024, RTT_PARAMETER_LIMIT = 255 };

/* A whole definition is held at once, at some hundred bytes a token. */
enum { RTT_DEFINITION_LIMIT = 4000000 };

typedef struct rtt_parser rtt_parser;

rtt_parser *rtt_new_parser(rtt_unit *unit, rtt_preprocessor *preprocessor);

/* The last definition is RTT_END_OF_FILE, which may still have lines to pass through. */
rtt_definition *rtt_parse_definition(rtt_parser *parser);

#endif
