"""An object that we offer on the bus, with the standard interfaces that every object has."""

from collections.abc import Callable, Mapping
from typing import Any

from jeepney import HeaderFields, Message, new_error, new_method_return
from msgspec import Struct

Variant = tuple[str, Any]
"""A D-Bus signature and a value of that type."""

_ERROR = "org.freedesktop.DBus.Error."


class Later(Struct, frozen=True):
    """What a method returns when its values are not ready, since the bus thread cannot wait."""

    begin: Callable[[Callable[[tuple[Any, ...]], object]], object]
    """Is given a function to call with the values, once and on any thread."""


class Method(Struct, frozen=True):
    takes: tuple[str, ...]
    returns: tuple[str, ...]
    run: Callable[..., tuple[Any, ...] | Later | None]
    """Runs on the bus thread. A KeyError tells the caller that an argument names nothing."""


class BusObject(Struct, frozen=True):
    interface: str
    methods: Mapping[str, Method]
    properties: Callable[[], Mapping[str, Variant]]
    signals: Mapping[str, tuple[str, ...]] = {}

    def answer(self, call: Message, send: Callable[[Message], object]) -> None:
        fields = call.header.fields
        name = fields[HeaderFields.member]
        method = self._find(fields.get(HeaderFields.interface, self.interface), name)
        if method is None:
            send(refuse(call, "UnknownMethod", name))
            return
        if fields.get(HeaderFields.signature, "") != "".join(method.takes):
            send(refuse(call, "InvalidArgs", f"{name} takes ({''.join(method.takes)})"))
            return

        def respond(values: tuple[Any, ...]) -> None:
            send(new_method_return(call, "".join(method.returns) or None, values))

        try:
            result = method.run(*call.body)
        except KeyError as unknown:
            send(refuse(call, "InvalidArgs", f"there is no {unknown}"))
            return
        except Exception as error:
            send(refuse(call, "Failed", type(error).__name__))  # or the caller would wait
            raise
        if isinstance(result, Later):
            result.begin(respond)
        else:
            respond(result or ())

    def _find(self, interface: str, name: str) -> Method | None:
        if interface == self.interface:
            return self.methods.get(name)
        return {
            "Properties.Get": Method(("s", "s"), ("v",), lambda _, key: (self.properties()[key],)),
            "Properties.GetAll": Method(("s",), ("a{sv}",), lambda _: (dict(self.properties()),)),
            "Introspectable.Introspect": Method((), ("s",), lambda: (self._describe(),)),
            "Peer.Ping": Method((), (), lambda: None),
        }.get(f"{interface.removeprefix('org.freedesktop.DBus.')}.{name}")

    def _describe(self) -> str:
        def arguments(types: tuple[str, ...], direction: str) -> str:
            return "".join(f'<arg type="{type_}" direction="{direction}"/>' for type_ in types)

        members = [
            f'<method name="{name}">'
            f"{arguments(method.takes, 'in')}{arguments(method.returns, 'out')}</method>"
            for name, method in self.methods.items()
        ]
        members += (
            f'<signal name="{name}">{arguments(types, "out")}</signal>'
            for name, types in self.signals.items()
        )
        members += (
            f'<property name="{name}" type="{type_}" access="read"/>'
            for name, (type_, _) in self.properties().items()
        )
        return f'<node><interface name="{self.interface}">{"".join(members)}</interface></node>'


def refuse(call: Message, error: str, why: str) -> Message:
    return new_error(call, _ERROR + error, "s", (why,))
