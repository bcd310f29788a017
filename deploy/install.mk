PREFIX     ?= /usr/local
BINDIR     ?= $(PREFIX)/bin
LIBDIR     ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include

VERSION  = $(shell sed -n 's/.*SHOAL_VERSION "\(.*\)"/\1/p' include/shoal/*.h)
HEADERS  = $(wildcard include/shoal/*.h)
lib      = $(DESTDIR)$(LIBDIR)
ldconfig = $(if $(DESTDIR),,$(if $(filter 0,$(shell id -u)),ldconfig))

.PHONY: install uninstall
install: all
	install -D -t "$(DESTDIR)$(BINDIR)" $(PROGRAMS:%=$(BUILD)/bin/%)
	install -D -m 644 -t "$(DESTDIR)$(INCLUDEDIR)/shoal" $(HEADERS)
	install -D -m 644 -t "$(lib)" $(BUILD)/lib/libshoal.a
	install -m 644 $(BUILD)/lib/libshoal.so "$(lib)/libshoal.so.$(VERSION)"
	ln -sf libshoal.so.$(VERSION) "$(lib)/$(SONAME)"
	ln -sf $(SONAME) "$(lib)/libshoal.so"
	sed -e 's|@LIBDIR@|$(LIBDIR)|' -e 's|@INCLUDEDIR@|$(INCLUDEDIR)|' -e 's|@VERSION@|$(VERSION)|' \
	    -e 's|@LIBS@|$(CLIENT_LIBS) -pthread|' deploy/shoal.pc.in >$(BUILD)/shoal.pc
	install -D -m 644 -t "$(lib)/pkgconfig" $(BUILD)/shoal.pc
	$(ldconfig)

uninstall:
	rm -f $(PROGRAMS:%="$(DESTDIR)$(BINDIR)/%") "$(lib)/pkgconfig/shoal.pc"
	rm -f $(patsubst %,"$(lib)/%",libshoal.a libshoal.so $(SONAME) libshoal.so.$(VERSION))
	rm -rf "$(DESTDIR)$(INCLUDEDIR)/shoal"
	$(ldconfig)
