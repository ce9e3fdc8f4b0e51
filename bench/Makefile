# Builds plugins and Icon programs with whichever installation OI_HOME names.
include $(OI_HOME)/Makedefs

%.so: %.r
	rtt $(RTT_FLAGS) $<
	$(CC) $(CPPFLAGS) $(CFLAGS) $(DYNAMIC_LIB_CFLAGS) $(DYNAMIC_LIB_LDFLAGS) -o $@ $*.c

%: %.icn
	oit -s $<
