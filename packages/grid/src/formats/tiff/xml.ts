import { XMLParser } from 'fast-xml-parser';

/** An element: its attributes, its text under `#text`, and a list of children for each name. */
export type XmlElement = Readonly<Record<string, unknown>>;

export function parseXml(text: string): XmlElement {
  return new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '',
    removeNSPrefix: true,
    alwaysCreateTextNode: true,
    parseTagValue: false,
    htmlEntities: true,
    isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
    // Annotations can be megabytes of no use to us.
    stopNodes: ['*.StructuredAnnotations'],
  }).parse(text);
}

export function childrenOf(element: XmlElement | undefined, name: string): XmlElement[] {
  const children = element?.[name];
  return Array.isArray(children) ? children : [];
}
