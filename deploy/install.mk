# make install and uninstall take PREFIX and DESTDIR; make deb leaves packages in $(BUILD)/deb.
PREFIX     ?= /usr/local
BINDIR     ?= $(PREFIX)/bin
LIBDIR     ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR    ?= $(PREFIX)/share
DOCDIR     ?= $(DATADIR)/doc/shoal
UNITDIR    ?= $(PREFIX)/lib/systemd/system
SYSCONFDIR ?= $(if $(filter /usr /usr/local,$(PREFIX)),,$(PREFIX))/etc

VERSION  = $(shell sed -n 's/.*SHOAL_VERSION "\(.*\)"/\1/p' include/shoal/*.h)
HEADERS  = $(wildcard include/shoal/*.h)
PAGES   := shoal.1 shoald.conf.5 shoald.8
SOCKETS := shoald.socket shoald-http.socket

lib         = $(DESTDIR)$(LIBDIR)
units       = $(DESTDIR)$(UNITDIR)
config      = $(DESTDIR)$(SYSCONFDIR)/shoal/shoald.conf
sysusers    = $(DESTDIR)$(PREFIX)/lib/sysusers.d/shoal.conf
completions = $(DESTDIR)$(DATADIR)/bash-completion/completions
page        = $(DESTDIR)$(DATADIR)/man/man$(subst .,,$(suffix $(1)))/$(1)
ldconfig    = $(if $(DESTDIR),,$(if $(filter 0,$(shell id -u)),ldconfig))

INSTALL_DATA = install -D -m 644
LIBS_PRIVATE = $(CLIENT_LIBS) -pthread
fill_in      = sed $(foreach name,BINDIR LIBDIR INCLUDEDIR DOCDIR SYSCONFDIR VERSION LIBS_PRIVATE, \
                   -e 's|@$(name)@|$($(name))|g')

.PHONY: install install-programs install-library install-service uninstall deb test-systemd
install: install-programs install-library install-service $(PAGES:%=install-page/%)

install-programs: all
	install -D -t "$(DESTDIR)$(BINDIR)" $(PROGRAMS:%=$(BUILD)/bin/%)
	$(INSTALL_DATA) -t "$(DESTDIR)$(DOCDIR)" $(wildcard docs/*.*)
	$(INSTALL_DATA) -t "$(DESTDIR)$(DOCDIR)/examples" $(wildcard docs/examples/*.*)
	$(INSTALL_DATA) deploy/completion.bash "$(completions)/shoal"
	ln -sf shoal "$(completions)/shoald"

install-library: all
	$(INSTALL_DATA) -t "$(DESTDIR)$(INCLUDEDIR)/shoal" $(HEADERS)
	$(INSTALL_DATA) -t "$(lib)" $(BUILD)/lib/libshoal.a
	$(INSTALL_DATA) $(BUILD)/lib/libshoal.so "$(lib)/libshoal.so.$(VERSION)"
	ln -sf libshoal.so.$(VERSION) "$(lib)/$(SONAME)"
	ln -sf $(SONAME) "$(lib)/libshoal.so"
	$(fill_in) deploy/shoal.pc.in | $(INSTALL_DATA) /dev/stdin "$(lib)/pkgconfig/shoal.pc"
	$(ldconfig)

install-service: all
	$(fill_in) deploy/systemd/shoald.service.in | $(INSTALL_DATA) /dev/stdin "$(units)/shoald.service"
	$(INSTALL_DATA) -t "$(units)" $(SOCKETS:%=deploy/systemd/%)
	$(INSTALL_DATA) deploy/systemd/shoal.sysusers "$(sysusers)"
	test -e "$(config)" || $(INSTALL_DATA) deploy/shoald.conf "$(config)"

# A page's @HELP@ becomes the commands and options that its program's --help lists.
install-page/%: all
	page=$$($(BUILD)/bin/$(firstword $(subst ., ,$*)) --help | sed -E -n -f deploy/man/help.sed | \
	    $(fill_in) -e '/@HELP@/ { r /dev/stdin' -e 'd }' deploy/man/$*.scd | scdoc) && \
	    printf '%s\n' "$$page" | $(INSTALL_DATA) /dev/stdin "$(call page,$*)"

# The config and the database stay.
uninstall:
	rm -f $(PROGRAMS:%="$(DESTDIR)$(BINDIR)/%") $(PROGRAMS:%="$(completions)/%") "$(sysusers)"
	rm -f $(patsubst %,"$(lib)/%",libshoal.a libshoal.so $(SONAME) libshoal.so.$(VERSION) pkgconfig/shoal.pc)
	rm -f $(patsubst %,"$(units)/%",shoald.service $(SOCKETS)) $(foreach name,$(PAGES),"$(call page,$(name))")
	rm -rf "$(DESTDIR)$(INCLUDEDIR)/shoal" "$(DESTDIR)$(DOCDIR)"
	$(ldconfig)

deb:
	@deploy/install-deps.sh build package
	@deploy/build-deb.sh $(VERSION) "$(BUILD)/deb"

test-systemd:
	@deploy/install-deps.sh build test
	SHOAL_BOOT_SYSTEMD=1 $(PYTHON) -m pytest --quiet tests/integration/test_systemd_boot.py $(PYTEST)
