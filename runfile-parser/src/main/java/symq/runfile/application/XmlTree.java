package symq.runfile.application;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import javax.xml.XMLConstants;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParser;
import javax.xml.parsers.SAXParserFactory;
import org.jspecify.annotations.Nullable;
import org.xml.sax.Attributes;
import org.xml.sax.InputSource;
import org.xml.sax.Locator;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;
import symq.model.Limits;
import symq.runfile.SourceException;

/** Builds {@link Element}s with the JDK's parser. With no DOCTYPE there are no entities, external or other. */
final class XmlTree extends DefaultHandler {
    private static final int MOST_DEPTH = 32;
    private static final int MOST_ELEMENTS = 2 * Limits.COMPONENTS + Limits.CONNECTIONS;

    private final XmlText source;
    private final int[] lineStarts;
    private final Deque<Element> open = new ArrayDeque<>();
    private final List<Element> all = new ArrayList<>();
    private @Nullable Locator locator;

    private XmlTree(XmlText source) {
        this.source = source;
        lineStarts = source.lineStarts();
    }

    static Element root(XmlText source) {
        if (source.text().isBlank()) {
            throw new SourceException(source.file(), "it is empty; an application begins with <application>");
        }
        var tree = new XmlTree(source);
        try {
            parser().parse(new InputSource(new StringReader(source.text())), tree);
        } catch (SAXParseException wrong) {
            throw source.faultAt(tree.offset(wrong.getLineNumber(), wrong.getColumnNumber()), explain(wrong));
        } catch (SAXException | IOException | ParserConfigurationException wrong) {
            throw new SourceException(source.file(), "it cannot be read as XML: " + wrong.getMessage());
        }
        return tree.all.getFirst();
    }

    @Override
    public void setDocumentLocator(Locator given) {
        locator = given;
    }

    @Override
    public void startElement(String uri, String localName, String tag, Attributes given) {
        int end = here();
        var attributes = new LinkedHashMap<String, String>();
        // No attribute's value can hold a bare '<'.
        int start = Math.max(0, source.text().lastIndexOf('<', end - 1));
        var element = new Element(source, start, end, tag.toLowerCase(Locale.ROOT), attributes, new ArrayList<>());
        for (int i = 0; i < given.getLength(); i++) {
            String name = given.getQName(i).toLowerCase(Locale.ROOT);
            boolean forEditors = name.startsWith("xmlns") || name.startsWith("xsi:");
            if (!forEditors && attributes.put(name, given.getValue(i)) != null) {
                throw element.fault(name, Element.quote(name) + " is given twice; remove one");
            }
        }
        if (open.size() == MOST_DEPTH || all.size() > MOST_ELEMENTS) {
            throw element.fault("the limit is %d elements, nested %d deep".formatted(MOST_ELEMENTS, MOST_DEPTH));
        }
        if (!open.isEmpty()) {
            open.getFirst().children().add(element);
        }
        open.push(element);
        all.add(element);
    }

    @Override
    public void endElement(String uri, String localName, String tag) {
        open.pop();
    }

    @Override
    public void characters(char[] characters, int start, int length) {
        String text =
                new String(characters, start, length).replace('\u00A0', ' ').strip();
        if (!text.isEmpty()) {
            String first = text.lines().findFirst().orElseThrow();
            int at = source.text().indexOf(first, all.getLast().end());
            throw source.faultAt(
                    at < 0 ? here() : at,
                    "the text " + Element.quote(first)
                            + " is outside any tag; put it in an attribute or a <!-- comment -->");
        }
    }

    private int here() {
        return offset(requireNonNull(locator).getLineNumber(), locator.getColumnNumber());
    }

    private int offset(int line, int column) {
        return Math.clamp(
                lineStarts[Math.clamp(line - 1, 0, lineStarts.length - 1)] + column - 1,
                0,
                source.text().length());
    }

    private static String explain(SAXParseException wrong) {
        String message = String.valueOf(wrong.getMessage());
        if (message.contains("disallow-doctype-decl")) {
            return "a DOCTYPE is not allowed, nor any entity that it would declare; remove it";
        }
        String hint = message.contains("entity") || message.contains("'<'") ? " Write &amp; for & and &lt; for <." : "";
        return "this is not well-formed XML: " + message.substring(0, Math.min(message.length(), 200)) + hint;
    }

    private static SAXParser parser() throws SAXException, ParserConfigurationException {
        SAXParserFactory factory = SAXParserFactory.newDefaultInstance();
        factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
        factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
        SAXParser parser = factory.newSAXParser();
        parser.setProperty("http://apache.org/xml/properties/locale", Locale.ROOT);
        return parser;
    }
}
