# `make install`, `make uninstall` and `make deb`.
PREFIX ?= /usr/local
BIN := $(DESTDIR)$(PREFIX)/bin
SHARE := $(DESTDIR)$(PREFIX)/share
# Debian's zsh looks in one folder for what packages install, and in another for the rest.
ZSH_FOLDER ?= zsh/$(if $(filter /usr,$(PREFIX)),vendor-completions,site-functions)
# Debian's Python looks in this one under /usr, whatever its version.
PYTHON_FOLDER ?= lib/python3/dist-packages

NAMES := $(notdir $(PROGRAMS))
MAN_PAGES := $(NAMES:%=$(BUILD)/man/%.1)
# With the tree's own layout, so that the links between them hold.
DOCUMENTS := README.md CHANGELOG.md LICENSE store/schema.sql $(wildcard docs/* examples/*.java examples/*.xml \
	examples/make-aot-cache examples/spark/* examples/twin/* examples/gate/gate examples/gate/pom.xml examples/gate/src/test/java/*)
PYTHON_FILES := $(wildcard reports/python/oplog/*.py) reports/python/oplog/py.typed
INSTALLED := $(NAMES:%=bin/%) $(NAMES:%=share/man/man1/%.1) \
	$(NAMES:%=share/bash-completion/completions/%) share/$(ZSH_FOLDER)/_oplog \
	$(DOCUMENTS:%=share/doc/oplog/%)

.PHONY: install uninstall deb

$(BUILD)/man/%.1: man/%.1.scd
	@mkdir -p $(@D)
	@scdoc <$< >$@

install: $(PROGRAMS) $(MAN_PAGES)
	install -D -m 755 -t '$(BIN)' $(PROGRAMS)
	install -D -m 644 -t '$(SHARE)/man/man1' $(MAN_PAGES)
	install -D -m 644 packaging/oplog.bash '$(SHARE)/bash-completion/completions/oplog'
	for name in $(filter-out oplog,$(NAMES)); do \
		ln -sf oplog '$(SHARE)/bash-completion/completions/'$$name || exit; done
	install -D -m 644 packaging/oplog.zsh '$(SHARE)/$(ZSH_FOLDER)/_oplog'
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/$(PYTHON_FOLDER)/oplog' $(PYTHON_FILES)
	@for file in $(DOCUMENTS); do \
		install -D -m $$(test -x $$file && echo 755 || echo 644) $$file \
			'$(SHARE)/doc/oplog/'$$file || exit; done

uninstall:
	@cd '$(DESTDIR)$(PREFIX)' && rm -f $(INSTALLED)
	@rm -rf '$(DESTDIR)$(PREFIX)/$(PYTHON_FOLDER)/oplog'
	@test ! -d '$(SHARE)/doc/oplog' || find '$(SHARE)/doc/oplog' -type d -empty -delete

deb:
	@scripts/install-packages build deb
	@$(MAKE) -s --no-print-directory -j$$(nproc) $(PROGRAMS) $(MAN_PAGES)
	@rm -rf $(BUILD)/deb
	@$(MAKE) -s --no-print-directory install PREFIX=/usr DESTDIR=$(BUILD)/deb/debian/oplog
	@packaging/make-deb $(VERSION) $(BUILD)/deb $(BUILD)/oplog_$(VERSION)_amd64.deb
